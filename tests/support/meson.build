support_include = include_directories('..', '../../plugins')
support_needs = [
  image_dep,
  highway_dep,
  test_packages['gstreamer-app-1.0'],
  test_packages['gstreamer-video-1.0'],
]

support_dep = declare_dependency(
  include_directories: support_include,
  dependencies: [support_needs, glib_locks_dep],
  link_with: static_library('support', 'face_clip.cpp', 'files.cpp', 'footage.cpp', 'pipeline.cpp',
    include_directories: support_include,
    dependencies: support_needs,
    cpp_args: [
      '-DSPOT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
      '-DSPOT_BUILD_DIR="@0@"'.format(meson.project_build_root()),
      '-DSPOT_SAMPLES_DIR="@0@"'.format(get_option('samples')),
    ],
  ),
)

program_dep = declare_dependency(
  link_with: static_library('program', 'program.cpp',
    include_directories: support_include,
    dependencies: highway_dep,
  ),
)

if get_option('plugins').allowed()
  harness_needs = [support_dep, element_dep, test_packages['gstreamer-check-1.0']]
  harness_dep = declare_dependency(
    dependencies: harness_needs,
    link_with: static_library('harness', 'harness.cpp', dependencies: harness_needs),
  )
endif
