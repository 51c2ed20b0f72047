command_sources += files(
  'address.cpp',
  'key_file.cpp',
  'line_file.cpp',
  'monitor.cpp',
  'settings.cpp',
  'snapshots.cpp',
  'source.cpp',
  'supervisor.cpp',
)
command_needs += [formats_dep, formats_needs]
if mosquitto_dep.found()
  command_sources += files('mqtt_outlet.cpp', 'topics.cpp')
  command_needs += mqtt_dep
endif

# systemd looks in lib, whatever the folder for libraries is called.
camera_unit = configure_file(input: 'spotter@.service.in', output: 'spotter@.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system')
