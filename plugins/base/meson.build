element_sources = [
  'analytics_meta.cpp',
  'element.cpp',
  'element_class.cpp',
  'hiding_query.cpp',
  'lending.cpp',
  'meta_values.cpp',
  'names_query.cpp',
  'other_branches.cpp',
  'region_metas.cpp',
  'scene_meta.cpp',
  'screen.cpp',
  'shared_luma.cpp',
  'target_event.cpp',
  'timeline.cpp',
  'upstream.cpp',
  'video_buffer.cpp',
  'video_element.cpp',
  'video_format.cpp',
  'zones_meta.cpp',
]
element_needs = [meta_dep, image_dep, scene_dep, zones_dep]

element_args = []
analytics_dep = dependency('gstreamer-analytics-1.0', required: get_option('analytics'), include_type: 'system')
if analytics_dep.found()
  element_needs += analytics_dep
  element_args += '-DSPOT_HAVE_ANALYTICS'
endif

element_dep = declare_dependency(
  compile_args: element_args,
  include_directories: plugin_include,
  dependencies: element_needs,
  link_with: static_library('element', element_sources,
    cpp_args: element_args,
    include_directories: plugin_include,
    dependencies: element_needs,
    gnu_symbol_visibility: 'inlineshidden',
  ),
)
