search_dep = declare_dependency(
  dependencies: [image_dep, scene_dep],
  link_with: static_library('search',
    'change_history.cpp',
    'foreign_detector.cpp',
    'people.cpp',
    'scan_plan.cpp',
    'schedule.cpp',
    'search_area.cpp',
    'searcher.cpp',
    'segmentation.cpp',
    kwargs: lib_options,
  ),
)
