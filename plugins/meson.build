plugin_include = include_directories('.')
gstreamer_dep = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gstreamer_dep += dependency(name, version: '>= 1.22', include_type: 'system')
endforeach

subdir('meta')
subdir('base')
subdir('mqtt')

plugin_sources = [
  'background/mask_output.cpp',
  'effect/hiding.cpp',
  'effect/lighting.cpp',
  'frame/cropped_metas.cpp',
  'frame/cropping.cpp',
  'frame/pixel_cropper.cpp',
  'frame/plan_file.cpp',
  'frame/planning.cpp',
  'frame/pointer_map.cpp',
  'frame/window_caps.cpp',
  'gstspotbackground.cpp',
  'gstspotclick.cpp',
  'gstspotdetect.cpp',
  'gstspoteffect.cpp',
  'gstspotexport.cpp',
  'gstspotframe.cpp',
  'gstspotidentify.cpp',
  'gstspotimport.cpp',
  'gstspotoverlay.cpp',
  'gstspotter.cpp',
  'gstspottrack.cpp',
  'gstspotzones.cpp',
  'identify/gallery_folder.cpp',
  'overlay/composition.cpp',
  'overlay/typesetter.cpp',
  'picture_files/picture_file.cpp',
  'plugin.cpp',
  'spotter/presets.cpp',
  'spotter/shared_area.cpp',
  'track/array_stats.cpp',
  'track_files/frame_stamps.cpp',
]
plugin_needs = [
  element_dep,
  background_dep,
  formats_dep,
  tracking_dep,
  linear_array_dep,
  render_dep,
  redaction_dep,
  interaction_dep,
  dependency('gdk-pixbuf-2.0', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
  cascade_detector_dep,
  network_detector_dep,
  identity_dep,
  framing_dep,
]
plugin_args = [
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
]

if mosquitto_dep.found()
  plugin_sources += 'gstspotmqttsink.cpp'
  plugin_needs += mqtt_dep
endif

plugin = shared_library('gstspotter', plugin_sources,
  cpp_args: plugin_args,
  dependencies: plugin_needs,
  gnu_symbol_visibility: 'inlineshidden',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)
