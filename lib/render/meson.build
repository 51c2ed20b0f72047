render_sources = [
  'artwork.cpp',
  'animator.cpp',
  'caption_layout.cpp',
  'diagnostics.cpp',
  'overlay.cpp',
  'spotlight.cpp',
  'sprites.cpp',
  'steady_box.cpp',
  'zone_overlay.cpp',
]

render_dep = declare_dependency(
  dependencies: [image_dep, scene_dep, zones_dep],
  link_with: static_library('render', render_sources, dependencies: highway_dep, kwargs: lib_options),
)
