redaction_dep = declare_dependency(
  dependencies: [render_dep, tracking_dep],
  link_with: static_library('redaction', 'concealer.cpp', 'mask.cpp', 'exemptions.cpp', 'redactor.cpp', 'subject.cpp', 'trail.cpp',
    dependencies: highway_dep,
    kwargs: lib_options,
  ),
)
