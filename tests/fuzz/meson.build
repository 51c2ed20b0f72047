# libFuzzer comes with clang; tests/run-fuzzers links and runs these. Other builds only compile them.
fuzzers = {
  'box_text': base_dep,
  'cascade': cascade_dep,
  'cascade_list': cascade_detector_dep,
  'network': network_dep,
  'openvino': network_dep,
  'track_file': formats_dep,
  'zones': zones_dep,
}

foreach name, needs : fuzzers
  if get_option('fuzz')
    executable(name + '-fuzzer', name + '_fuzzer.cpp', dependencies: needs, link_args: '-fsanitize=fuzzer')
  else
    static_library(name + '-fuzzer', name + '_fuzzer.cpp', dependencies: needs)
  endif
endforeach
