base_dep = declare_dependency(
  include_directories: lib_include,
  link_with: static_library('base', 'box_text.cpp', 'glide.cpp', 'cpu_quota.cpp', 'pacer.cpp', 'workers.cpp', dependencies: tbb_dep, kwargs: lib_options),
)
