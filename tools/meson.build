array_cost = executable('spot-array-cost',
  'array_cost/figures.cpp',
  'array_cost/main.cpp',
  'array_cost/options.cpp',
  'array_cost/report.cpp',
  dependencies: linear_array_api_dep,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)

executable('array-kernel-example', 'array_kernel_example.cpp', dependencies: linear_array_api_dep)

if get_option('plugins').allowed()
  element_reference = executable('element-reference', 'element_reference.cpp',
    dependencies: gstreamer_dep, build_by_default: false)

  command_sources = [
    'command/camera.cpp',
    'command/console.cpp',
    'command/elements.cpp',
    'command/finder.cpp',
    'command/hotspots.cpp',
    'command/interruption.cpp',
    'command/job.cpp',
    'command/label_check.cpp',
    'command/main.cpp',
    'command/manual.cpp',
    'command/output_file.cpp',
    'command/pads.cpp',
    'command/passwords.cpp',
    'command/people.cpp',
    'command/pipeline.cpp',
    'command/properties.cpp',
    'command/redact.cpp',
    'command/reframe.cpp',
    'command/render.cpp',
    'command/subcommand.cpp',
    'command/track.cpp',
  ]
  command_needs = [
    element_dep,
    glib_locks_dep,
    render_dep,
    two_pass_dep,
    dependency('gdk-pixbuf-2.0', include_type: 'system'),
    dependency('gio-2.0', include_type: 'system'),
    dependency('gstreamer-app-1.0', include_type: 'system'),
    dependency('gstreamer-pbutils-1.0', include_type: 'system'),
    dependency('pangocairo', include_type: 'system'),
  ]
  subdir('command/camera')
  subdir('command/hotspots')
  subdir('command/media')
  subdir('command/redact')
  # The command finds its libraries and its plugin from where it is, so an installation can be moved.
  libraries_from_programs = get_option('prefix') / get_option('libdir')
  if not import('fs').is_absolute(get_option('libdir')) and get_option('bindir') == 'bin'
    libraries_from_programs = '..' / get_option('libdir')
  endif
  spotter = executable('spotter', command_sources,
    cpp_args: [
      '-DVERSION="@0@"'.format(meson.project_version()),
      '-DSPOT_PLUGINS_FROM_PROGRAMS="@0@"'.format(libraries_from_programs / 'gstreamer-1.0'),
    ],
    dependencies: command_needs,
    objects: plugin.extract_objects('identify/gallery_folder.cpp', 'overlay/typesetter.cpp', 'picture_files/picture_file.cpp'),
    install: true,
    install_rpath: '$ORIGIN' / libraries_from_programs,
  )
  man_page = []
  if meson.can_run_host_binaries()
    man_page = custom_target(output: 'spotter.1', command: [spotter, '--man-page'], capture: true,
      install: true, install_dir: get_option('mandir') / 'man1')
  endif
endif
