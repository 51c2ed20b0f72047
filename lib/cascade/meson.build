cascade_folders = [opencv_share / 'haarcascades', opencv_share / 'lbpcascades']

cascade_sources = files(
  'backlog.cpp',
  'bounds.cpp',
  'cascade.cpp',
  'grouping.cpp',
  'model.cpp',
  'pieces.cpp',
  'plan.cpp',
  'program.cpp',
  'pyramid.cpp',
  'reader.cpp',
  'resampler.cpp',
  'scanner.cpp',
  'sieve.cpp',
  'tile.cpp',
)
cascade_args = [
  '-DSPOT_SYSTEM_CASCADE_PATH="@0@"'.format(':'.join(cascade_folders)),
]
cascade_dependencies = [base_dep, highway_dep, dependency('pugixml', include_type: 'system')]

cascade_dep = declare_dependency(
  dependencies: image_dep,
  link_with: static_library('cascade', cascade_sources,
    cpp_args: cascade_args,
    dependencies: cascade_dependencies,
    kwargs: lib_options,
  ),
)
