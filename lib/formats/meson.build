formats_needs = [
  search_dep,
  dependency('nlohmann_json', include_type: 'system'),
  dependency('pugixml', include_type: 'system'),
]

formats_dep = declare_dependency(
  dependencies: [scene_dep, zones_dep],
  link_with: static_library('formats',
    'exporter.cpp',
    'indexed_file.cpp',
    'json_file.cpp',
    'json_reader.cpp',
    'json_writer.cpp',
    'line_reader.cpp',
    'mot_file.cpp',
    'mot_reader.cpp',
    'onvif_events.cpp',
    'onvif_terms.cpp',
    'onvif_writer.cpp',
    'text.cpp',
    'track_file.cpp',
    dependencies: formats_needs,
    kwargs: lib_options,
  ),
)
