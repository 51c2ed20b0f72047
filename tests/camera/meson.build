camera_rig = [
  executable('rtsp-server', 'rtsp_server.c', dependencies: test_packages['gstreamer-rtsp-server-1.0']),
  shared_module('ipv6-first', 'ipv6_first.c',
    c_args: '-D_GNU_SOURCE', override_options: 'b_sanitize=none'),
]

test('camera', find_program('camera_test.py'),
  depends: [camera_rig, plugin, spotter],
  env: test_options['env'] + {
    'PYTHONDONTWRITEBYTECODE': '1',
    'SPOT_BUILD': meson.project_build_root(),
    'SPOT_MQTT': (mosquitto_dep.found() and mosquitto.found()).to_string(),
    'SPOT_SAMPLES': get_option('samples'),
  },
  suite: 'tools', timeout: 600)
