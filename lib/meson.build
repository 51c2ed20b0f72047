# Each folder is one static library and depends only on folders named before it.

lib_include = include_directories('.')
lib_options = {'gnu_symbol_visibility': 'inlineshidden', 'include_directories': lib_include}

highway_dep = declare_dependency(
  dependencies: dependency('libhwy', version: '>= 1.0.3', include_type: 'system'),
  # Kernels keep vectors in arrays, which needs their size at compile time; Arm uses NEON.
  compile_args: '-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)',
)
tbb_dep = dependency('tbb', include_type: 'system')

# Nothing here links OpenCV. Its cascades lie beside its headers, in a folder named for its major
# version; without the headers, they are looked for under the usual prefixes.
opencv_package = dependency('opencv5', 'opencv4', method: 'pkg-config', include_type: 'system', required: false)
opencv_share = '/usr/share/opencv4'
if opencv_package.found()
  opencv_share = opencv_package.get_variable('prefix') / 'share' / 'opencv' + opencv_package.version().split('.')[0]
elif not meson.is_cross_build()
  # The last that has them wins.
  foreach prefix : ['/usr/local', '/usr', get_option('prefix')]
    foreach name : ['opencv4', 'opencv5']
      if import('fs').is_dir(prefix / 'share' / name / 'haarcascades')
        opencv_share = prefix / 'share' / name
      endif
    endforeach
  endforeach
endif

subdir('base')
subdir('scene')
subdir('image')
subdir('background')
subdir('cascade')
subdir('network')
subdir('search')
subdir('cascade_detector')
subdir('tracking')
subdir('linear_array')
subdir('zones')
subdir('formats')
subdir('render')
subdir('redaction')
subdir('interaction')
subdir('network_detector')
subdir('identity')
subdir('framing')
subdir('two_pass')
