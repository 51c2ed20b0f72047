image_sources = [
  'bgr_kernels.cpp',
  'bgr_sampler.cpp',
  'blend.cpp',
  'luma_rows.cpp',
  'mapping.cpp',
  'picture.cpp',
  'samples.cpp',
  'sampling.cpp',
  'sampling_kernels.cpp',
]

image_dep = declare_dependency(
  dependencies: base_dep,
  link_with: static_library('image', image_sources, dependencies: highway_dep, kwargs: lib_options),
)
