# One program for each folder of lib/: its name, then its sources and what they need.
lib_tests = {}
lib_tests += {'background': [['background_kernels_test.cpp', 'cuts_test.cpp', 'segmenter_test.cpp'], [background_dep, opencv_dep]]}
lib_tests += {'base': [['base_test.cpp', 'box_text_test.cpp'], [base_dep]]}
lib_tests += {'names': [['names_test.cpp'], [scene_dep]]}
lib_tests += {'tracks': [['assignment_test.cpp', 'tracker_test.cpp'], [tracking_dep, search_dep]]}
lib_tests += {'formats': [['exporter_test.cpp', 'replay_test.cpp', 'track_file_test.cpp'], [formats_dep, formats_needs]]}
lib_tests += {'image': [['picture_test.cpp'], [image_dep]]}
lib_tests += {'filter': [['filter_kernels_test.cpp', 'particle_filter_test.cpp'], [tracking_dep]]}
lib_tests += {'cascade': [['cascade_file_test.cpp', 'cascade_scan_test.cpp'], [cascade_dep, opencv_peer_dep]]}
lib_tests += {'network': [
  ['bgr_sampler_test.cpp', 'network_model_test.cpp', 'network_openvino_test.cpp', 'network_runner_test.cpp'],
  [network_dep, opencv_dep, opencv_modules['dnn']],
]}
lib_tests += {'render': [['drawing_test.cpp', 'hot_spots_test.cpp', 'overlay_test.cpp', 'redactor_test.cpp', 'selection_test.cpp'], [redaction_dep, interaction_dep]]}
lib_tests += {'linear-array': [
  ['linear_array_machine_test.cpp', 'linear_array_regions_test.cpp', 'linear_array_tracker_test.cpp'],
  [linear_array_dep],
]}
lib_tests += {'network-detector': [['network_detector_test.cpp'], [network_detector_dep, background_dep]]}
lib_tests += {'framing': [['framing_test.cpp'], [framing_dep]]}
lib_tests += {'identity': [['identity_test.cpp'], [identity_dep]]}
lib_tests += {'two-pass': [['two_pass_test.cpp'], [two_pass_dep]]}
lib_tests += {'search': [['coverage_test.cpp', 'people_test.cpp', 'search_plan_test.cpp', 'searcher_test.cpp', 'verification_test.cpp'], [cascade_detector_dep, background_dep]]}

foreach name, parts : lib_tests
  test(name,
    executable(name + '-test', parts[0],
      dependencies: [parts[1], support_dep, gtest_dep], override_options: 'optimization=1'),
    suite: 'lib', kwargs: test_options)
endforeach
