project('gst-spotter', 'c', 'cpp',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['buildtype=release', 'cpp_std=c++20', 'c_std=c11', 'warning_level=2'],
)

# Fused multiply-adds round differently, and results must not depend on the instruction set.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', language: 'cpp')

# Where the plugin looks for models after SPOTTER_MODEL_PATH: where tools/fetch-models puts them, for
# a build that is not installed, and then where they are installed.
installed_models = get_option('prefix') / get_option('datadir') / meson.project_name() / 'models'
model_folders = get_option('source_models') ? [meson.project_source_root() / 'models'] : []
model_folders += installed_models

# The folder is read when installing, so it gives the models fetched by then, with their licences.
install_subdir('models', install_dir: installed_models, strip_directory: true, exclude_directories: '.partial')

# For every program that ThreadSanitizer checks: the tests and the command.
glib_locks_dep = declare_dependency(
  link_whole: get_option('b_sanitize') != 'thread' ? [] : static_library('glib-locks',
    'tests/sanitizers/glib_locks.cpp', dependencies: dependency('glib-2.0')),
)

subdir('lib')
if get_option('plugins').allowed()
  subdir('plugins')
endif
subdir('tools')
if get_option('tests').allowed()
  subdir('tests')
endif
