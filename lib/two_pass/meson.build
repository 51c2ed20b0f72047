two_pass_dep = declare_dependency(
  dependencies: [formats_dep, identity_dep, tracking_dep],
  link_with: static_library('two_pass',
    'analysis.cpp',
    'completion.cpp',
    'extension.cpp',
    'face_segments.cpp',
    'footage.cpp',
    'people.cpp',
    'review.cpp',
    'revision.cpp',
    kwargs: lib_options,
  ),
)
