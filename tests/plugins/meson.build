# Each program's name, then its sources and what they need.
plugin_tests = {}
plugin_tests += {'background-element': [['background_element_test.cpp'], []]}
plugin_tests += {'track-files': [['keyframes_test.cpp', 'track_file_elements_test.cpp'], []]}
plugin_tests += {'spotter': [['metadata_test.cpp', 'spotter_test.cpp', 'video_formats_test.cpp'],
  [test_packages['gstreamer-allocators-1.0']]]}
plugin_tests += {'names-elements': [['names_test.cpp'], []]}
plugin_tests += {'live': [['live_test.cpp'], [test_packages['gstreamer-rtsp-server-1.0']]]}
plugin_tests += {'spottrack-array': [['spottrack_array_test.cpp'], []]}
plugin_tests += {'coverage': [['coverage_test.cpp', 'settings_test.cpp'], [network_detector_dep]]}
plugin_tests += {'redaction': [['redaction_test.cpp'], [network_detector_dep]]}
plugin_tests += {'networks': [['networks_test.cpp'], [network_detector_dep]]}
plugin_tests += {'identify': [['identify_test.cpp'], [identity_dep, dependency('gdk-pixbuf-2.0', include_type: 'system')]]}
plugin_tests += {'spottrack': [['spottrack_test.cpp'], []]}
plugin_tests += {'zones': [['zones_meta_test.cpp', 'zones_test.cpp'], []]}
plugin_tests += {'holding': [['holding_test.cpp'], []]}
# This one runs its own copy of the base element, whose types would clash with the plugin's.
plugin_tests += {'element': [['video_element_test.cpp'], []]}
plugin_tests += {'frame-element': [['frame_element_test.cpp'], []]}
plugin_tests += {'detect': [['detect_test.cpp'], [cascade_dep, opencv_peer_dep]]}
plugin_tests += {'render-elements': [['click_element_test.cpp', 'effect_element_test.cpp', 'overlay_element_test.cpp'], []]}
if mosquitto_dep.found()
  mosquitto = find_program('mosquitto', dirs: '/usr/sbin', required: get_option('tests'))
  if mosquitto.found()
    broker_dep = declare_dependency(compile_args: '-DSPOT_MOSQUITTO="@0@"'.format(mosquitto.full_path()))
    plugin_tests += {'mqtt-sink': [['mqtt_sink_test.cpp'], [broker_dep]]}
  endif
endif

foreach name, parts : plugin_tests
  test(name,
    executable(name + '-test', parts[0],
      dependencies: [parts[1], harness_dep, gtest_dep],
      link_depends: plugin,
      override_options: 'optimization=1',
    ),
    depends: name == 'live' ? spotter : [],
    is_parallel: name != 'live',
    suite: 'plugins', kwargs: test_options)
endforeach
