# Each folder is one static library and depends only on folders named before it.

lib_include = include_directories('.')
lib_options = {'gnu_symbol_visibility': 'inlineshidden', 'include_directories': lib_include}

highway_dep = declare_dependency(
  dependencies: dependency('libhwy', version: '>= 1.0.3', include_type: 'system'),
  # Kernels keep vectors in arrays, which needs their size at compile time; Arm uses NEON.
  compile_args: '-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)',
)
tbb_dep = dependency('tbb', include_type: 'system')

# Only for the folder of its cascades: nothing here links OpenCV.
opencv_package = dependency('opencv5', 'opencv4', include_type: 'system')

subdir('base')
subdir('scene')
subdir('image')
subdir('background')
subdir('cascade')
subdir('network')
subdir('search')
subdir('tracking')
subdir('linear_array')
subdir('formats')
subdir('render')
subdir('redaction')
subdir('interaction')
