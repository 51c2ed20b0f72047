scripts = {'demo': [], 'docs': [], 'reference': [element_reference]}
# Programs that are not ours cannot load a sanitizer's build, and it does not fit a memory cap.
if get_option('b_sanitize') == 'none'
  scripts += {'bad-input': [], 'installed': installed_targets}
  # These run none of our compiled code.
  scripts += {'fetch-models': [], 'optional-features': []}
endif

foreach name, needs : scripts
  test(name, find_program(meson.current_source_dir() / name),
    depends: [plugin, needs],
    env: {
      'G_DEBUG': 'fatal-criticals',
      'SPOT_BUILD': meson.project_build_root(),
      'SPOT_SAMPLES': get_option('samples'),
      'SPOT_INTROSPECTION': has_gir.to_string(),
    },
    protocol: 'tap',
    suite: 'scripts',
    timeout: 1200,
  )
endforeach
