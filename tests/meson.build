# All that the tests need beyond the product is looked for here, and nowhere in the folders below, so
# that -Dtests=auto leaves them out if any of it is missing.
test_packages = {}
test_package_names = ['gtest_main', 'gmock', 'gstreamer-app-1.0', 'gstreamer-video-1.0']
if get_option('plugins').allowed()
  test_package_names += ['gstreamer-allocators-1.0', 'gstreamer-check-1.0', 'gstreamer-rtsp-server-1.0']
endif
foreach name : test_package_names
  test_packages += {name: dependency(name, method: 'pkg-config', include_type: 'system', required: get_option('tests'))}
  if not test_packages[name].found()
    subdir_done()
  endif
endforeach
gtest_dep = [test_packages['gtest_main'], test_packages['gmock']]

if get_option('tests').require(opencv_package.found(), error_message: 'they need OpenCV\'s headers').disabled()
  subdir_done()
endif

# OpenCV's pkg-config file names all its modules, and loading them would slow every test.
opencv_headers = opencv_package.partial_dependency(compile_args: true, includes: true).as_system()
opencv_detectors = opencv_package.version().version_compare('>= 5') ? 'xobjdetect' : 'objdetect'
opencv_modules = {}
foreach name : ['core', 'dnn', 'imgproc', opencv_detectors, 'tracking', 'video']
  opencv_modules += {name: meson.get_compiler('cpp').find_library('opencv_' + name,
    dirs: opencv_package.get_variable('libdir'),
    has_headers: 'opencv2' / name + '.hpp',
    header_dependencies: opencv_headers,
    required: get_option('tests'),
  )}
  if not opencv_modules[name].found()
    subdir_done()
  endif
endforeach
opencv_dep = declare_dependency(dependencies: [opencv_headers, opencv_modules['core'], opencv_modules['imgproc']])

# OpenCV's own detectors and trackers: the reference in tests, and the peer in benchmarks.
opencv_peer_dep = [opencv_dep, opencv_modules[opencv_detectors], opencv_modules['tracking'], opencv_modules['video']]

test_options = {
  'protocol': 'gtest',
  'timeout': 600,
  # No proxy of the user's comes between a test and its own server.
  'env': {'G_DEBUG': 'fatal-criticals', 'GIO_USE_PROXY_RESOLVER': 'dummy'},
}

installed_targets = [linear_array_library, array_cost]
if get_option('plugins').allowed()
  installed_targets += [plugin, introspection, spotter, man_page]
endif

subdir('support')
subdir('lib')
subdir('tools')
if get_option('plugins').allowed()
  subdir('plugins')
  subdir('scripts')
  subdir('camera')
endif
subdir('accuracy')
subdir('benchmarks')
subdir('fuzz')
