zones_dep = declare_dependency(
  dependencies: [image_dep, scene_dep],
  link_with: static_library('zones', 'counter.cpp', 'polygon.cpp', 'report.cpp', 'rule_text.cpp', kwargs: lib_options),
)
