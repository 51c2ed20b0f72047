network_detector_dep = declare_dependency(
  dependencies: [network_dep, search_dep],
  link_with: static_library('network_detector',
    'candidates.cpp',
    'network.cpp',
    'network_detector.cpp',
    'patch_verifier.cpp',
    'pyramid.cpp',
    kwargs: lib_options,
  ),
)
