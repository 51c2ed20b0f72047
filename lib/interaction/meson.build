interaction_dep = declare_dependency(
  dependencies: scene_dep,
  link_with: static_library('interaction', 'hot_spots.cpp', kwargs: lib_options),
)
