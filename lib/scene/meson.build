scene_dep = declare_dependency(
  dependencies: base_dep,
  link_with: static_library('scene', 'coverage.cpp', 'keyframes.cpp', 'labels.cpp', 'name_list.cpp', 'names.cpp', 'placement.cpp', 'selection.cpp', 'track_events.cpp', kwargs: lib_options),
)
