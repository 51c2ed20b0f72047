network_sources = files(
  'builder.cpp',
  'graph.cpp',
  'heads.cpp',
  'kernels.cpp',
  'lowering.cpp',
  'model.cpp',
  'onnx.cpp',
  'openvino.cpp',
  'quantize.cpp',
  'runner.cpp',
  'schedule.cpp',
)

network_dep = declare_dependency(
  dependencies: image_dep,
  link_with: static_library('network', network_sources,
    cpp_args: '-DSPOT_MODEL_FOLDERS="@0@"'.format(':'.join(model_folders)),
    dependencies: [image_dep, highway_dep, dependency('pugixml', include_type: 'system')],
    kwargs: lib_options,
  ),
)
