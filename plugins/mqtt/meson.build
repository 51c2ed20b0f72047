mosquitto_dep = dependency('libmosquitto', version: '>= 2.0', include_type: 'system', required: get_option('mqtt'))
if mosquitto_dep.found()
  mqtt_needs = [base_dep, mosquitto_dep, dependency('threads')]
  mqtt_dep = declare_dependency(
    compile_args: '-DHAVE_MQTT',
    include_directories: plugin_include,
    dependencies: mqtt_needs,
    link_with: static_library('mqtt', 'connection.cpp', 'publisher.cpp',
      include_directories: plugin_include,
      dependencies: mqtt_needs,
      gnu_symbol_visibility: 'inlineshidden',
    ),
  )
endif
