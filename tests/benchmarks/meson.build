# Each program's name, then its sources and what they need.
benchmarks = {}
benchmarks += {'cascade': [['cascade_benchmark.cpp'], [cascade_dep, opencv_peer_dep]]}
if get_option('plugins').allowed()
  benchmarks += {'tracks': [['tracks_benchmark.cpp'], [harness_dep]]}
endif
benchmarks += {'alarm': [['alarm_benchmark.cpp'], [background_dep, opencv_dep]]}
benchmarks += {'linear-array': [['linear_array_benchmark.cpp'], [linear_array_dep]]}
benchmarks += {'filter': [['filter_benchmark.cpp'], [accuracy_dep, linear_array_dep, opencv_peer_dep]]}
if get_option('plugins').allowed()
  benchmarks += {'render': [['render_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'redaction': [['redaction_benchmark.cpp'], [accuracy_dep, harness_dep]]}
  benchmarks += {'anonymity': [['anonymity_benchmark.cpp'], [anonymity_dep]]}
  benchmarks += {'background': [['background_benchmark.cpp'], [background_dep, harness_dep, opencv_dep]]}
  benchmarks += {'track-files': [['track_files_benchmark.cpp'], [formats_dep, harness_dep]]}
endif

if get_option('plugins').allowed()
  benchmarks += {'segmentation': [['segmentation_benchmark.cpp'], [accuracy_dep, cascade_dep, harness_dep, opencv_peer_dep]]}
  benchmarks += {'spotter': [['spotter_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'elements': [['elements_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'identity': [['identity_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'cameras': [['cameras_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'framing': [['framing_benchmark.cpp'], [harness_dep]]}
  benchmarks += {'soak': [['soak_benchmark.cpp'], [harness_dep]]}
endif

foreach name, parts : benchmarks
  executable(name + '-benchmark', parts[0], dependencies: [parts[1], program_dep, support_dep])
endforeach

# network_benchmark.py loads this.
shared_module('network-benchmark', 'network_benchmark.cpp', dependencies: network_dep)
