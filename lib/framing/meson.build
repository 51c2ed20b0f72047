framing_dep = declare_dependency(
  dependencies: [image_dep, scene_dep],
  link_with: static_library('framing',
    'composition.cpp',
    'mouth_meter.cpp',
    'observer.cpp',
    'path.cpp',
    'planner.cpp',
    'scene_cropper.cpp',
    'subject.cpp',
    'window.cpp',
    kwargs: lib_options,
  ),
)
