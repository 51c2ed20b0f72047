gtest_dep = [
  dependency('gtest', main: true, include_type: 'system', required: get_option('tests')),
  dependency('gmock', include_type: 'system', required: get_option('tests')),
]
benchmark_dep = dependency('benchmark', include_type: 'system', required: get_option('tests'))
if not (gtest_dep[0].found() and gtest_dep[1].found() and benchmark_dep.found())
  subdir_done()
endif

# OpenCV's pkg-config file names all its modules, and loading them would slow every test.
opencv_dirs = [opencv_package.get_variable('libdir')]
opencv_dep = declare_dependency(dependencies: [
  opencv_package.partial_dependency(compile_args: true, includes: true).as_system(),
  meson.get_compiler('cpp').find_library('opencv_core', dirs: opencv_dirs),
  meson.get_compiler('cpp').find_library('opencv_imgproc', dirs: opencv_dirs),
])

# OpenCV's own detectors and trackers: the reference in tests, and the peer in benchmarks.
opencv_peer_modules = opencv_package.version().version_compare('>= 5') ? ['xobjdetect'] : ['objdetect']
opencv_peer_dep = [opencv_dep]
foreach module : opencv_peer_modules + ['tracking', 'video']
  opencv_peer_dep += meson.get_compiler('cpp').find_library('opencv_' + module, dirs: opencv_dirs)
endforeach

test_options = {
  'protocol': 'gtest',
  'timeout': 600,
  # No proxy of the user's comes between a test and its own server.
  'env': {'G_DEBUG': 'fatal-criticals', 'GIO_USE_PROXY_RESOLVER': 'dummy'},
}

installed_targets = [linear_array_library, array_cost]
if get_option('plugins').allowed()
  installed_targets += [plugin, introspection]
endif

subdir('support')
subdir('lib')
subdir('tools')
if get_option('plugins').allowed()
  subdir('plugins')
  subdir('scripts')
endif
subdir('accuracy')
subdir('benchmarks')
subdir('fuzz')
