scripts = {'demo': spotter, 'docs': spotter, 'reference': [element_reference]}
# Programs that are not ours cannot load a sanitizer's build, and it does not fit a memory cap.
if get_option('b_sanitize') == 'none'
  scripts += {'bad-input': [], 'installed': installed_targets}
  scripts += {'editing': spotter, 'reframe': spotter}
  scripts += {'faithful_test.py': spotter, 'safe_test.py': spotter}
  # These run none of our compiled code.
  scripts += {'fetch-models': [], 'optional-features': []}
  inference_stand_in = []
  if analytics_dep.found() and analytics_dep.version().version_compare('>= 1.28')
    inference_stand_in = shared_module('gststandin', 'inference_stand_in.c',
      dependencies: [analytics_dep, dependency('gstreamer-base-1.0', include_type: 'system')])
  endif
  scripts += {'other-models': inference_stand_in}
endif

foreach name, needs : scripts
  test(name.replace('_test.py', ''), find_program(meson.current_source_dir() / name),
    depends: [plugin, needs],
    env: {
      'G_DEBUG': 'fatal-criticals',
      'PYTHONDONTWRITEBYTECODE': '1',
      'SPOT_BUILD': meson.project_build_root(),
      'SPOT_SAMPLES': get_option('samples'),
      'SPOT_INTROSPECTION': has_gir.to_string(),
    },
    protocol: name.endswith('.py') ? 'exitcode' : 'tap',
    suite: 'scripts',
    timeout: 1200,
  )
endforeach
