test('array-cost', find_program('array-cost-test'), args: array_cost, suite: 'tools', timeout: 120)

# A program that links a sanitized library must be sanitized too.
sanitize = get_option('b_sanitize')
test('array-install', find_program('array-install-test'),
  args: [
    meson.project_build_root(),
    get_option('prefix') / get_option('libdir'),
    get_option('prefix') / get_option('bindir'),
    files('../../tools/array_kernel_example.cpp'),
    meson.get_compiler('cpp').cmd_array(),
    sanitize == 'none' ? [] : '-fsanitize=' + sanitize,
  ],
  depends: installed_targets,
  suite: 'tools', timeout: 300)

if get_option('plugins').allowed()
  hotspots_tests = {'hotspots-command': 'hotspots_command_test.py'}
  if find_program('chromium', required: false).found()
    hotspots_tests += {'hotspots': 'hotspots_test.py'}
  endif
  foreach name, program : hotspots_tests
    test(name, find_program(program),
      depends: [plugin, spotter],
      env: {
        'G_DEBUG': 'fatal-criticals',
        'PYTHONDONTWRITEBYTECODE': '1',
        'SPOTTER': spotter.full_path(),
        'SPOT_SAMPLES': get_option('samples'),
      },
      suite: 'tools', timeout: 300)
  endforeach
endif
