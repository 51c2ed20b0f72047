command_sources += files(
  'binary_file.cpp',
  'caps.cpp',
  'carried_streams.cpp',
  'codecs.cpp',
  'containers.cpp',
  'destination.cpp',
  'encoding.cpp',
  'file_layout.cpp',
  'jpeg.cpp',
  'media.cpp',
  'photograph.cpp',
  'source.cpp',
  'tags.cpp',
  'timing.cpp',
  'transport_stream.cpp',
  'video_encoder.cpp',
)
command_needs += dependency('libjpeg', include_type: 'system')
