command_sources += files('cards.cpp', 'cues.cpp', 'site.cpp', 'spreadsheet.cpp')
command_sources += import('gnome').compile_resources('page', 'page.gresource.xml', c_name: 'page')
command_needs += [
  dependency('nlohmann_json', include_type: 'system'),
  meson.get_compiler('cpp').find_library('csv', has_headers: 'csv.h'),
]
