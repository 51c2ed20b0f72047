# Nothing here links the metas or the elements, so that another build's plugin can be loaded.
accuracy_needs = [support_dep, tracking_dep, dependency('nlohmann_json', include_type: 'system')]
accuracy_dep = declare_dependency(
  dependencies: accuracy_needs,
  link_with: static_library('accuracy', 'annotations.cpp', 'runs.cpp', 'scores.cpp',
    dependencies: accuracy_needs),
)

executable('fit-cascades', 'fit_cascades.cpp',
  dependencies: [accuracy_dep, cascade_detector_dep, opencv_dep, program_dep],
  override_options: 'optimization=1',
)

if get_option('plugins').allowed()
  executable('accuracy-report', 'report.cpp',
    dependencies: [accuracy_dep, program_dep],
    link_depends: plugin,
    override_options: 'optimization=1',
  )
  test('accuracy',
    executable('accuracy-test', 'floors_test.cpp', 'labelled_clips.cpp', 'scores_test.cpp',
      dependencies: [accuracy_dep, network_detector_dep, gtest_dep],
      link_depends: plugin,
      override_options: 'optimization=1',
    ),
    suite: 'accuracy', kwargs: test_options)
endif

if get_option('plugins').allowed()
  anonymity_needs = [harness_dep, identity_dep]
  anonymity_dep = declare_dependency(
    dependencies: anonymity_needs,
    link_with: static_library('anonymity', 'anonymity.cpp', dependencies: anonymity_needs),
  )
  test('anonymity',
    executable('anonymity-test', 'anonymity_test.cpp',
      dependencies: [anonymity_dep, gtest_dep],
      link_depends: plugin,
      override_options: 'optimization=1',
    ),
    suite: 'accuracy', kwargs: test_options)
endif
