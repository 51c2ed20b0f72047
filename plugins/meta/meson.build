meta_sources = files('gstspotmotionmeta.c', 'gstspotobjectsmeta.c', 'gstspotquery.c', 'gstspotzonesmeta.c')
meta_headers = files('gstspotmotionmeta.h', 'gstspotobjectsmeta.h', 'gstspotprelude.h', 'gstspotquery.h', 'gstspotzonesmeta.h', 'spot.h')

# Shared, because a meta's type can be registered only once in a process.
meta_library = shared_library('gstspot-1.0', meta_sources, 'gstspotplacement.c', 'gstspotserialize.c',
  dependencies: [gstreamer_dep, meson.get_compiler('c').find_library('m')],
  gnu_symbol_visibility: 'hidden',
  soversion: 1,
  install: true,
)
install_headers(meta_headers, subdir: 'gstreamer-1.0/gst/spot')
import('pkgconfig').generate(meta_library,
  name: 'GStreamer Spot',
  filebase: 'gstreamer-spot-1.0',
  description: 'The metadata that the spotter plugin puts on video frames',
  subdirs: 'gstreamer-1.0',
  requires: 'gstreamer-1.0',
)

# The scanner loads the library, which a sanitizer's build does not allow.
gir_option = get_option('introspection').require(get_option('b_sanitize') == 'none' and not meson.is_cross_build(),
  error_message: 'a sanitized or cross build cannot be scanned')
gir_package = dependency('gobject-introspection-1.0', required: gir_option)
has_gir = gir_package.found()
foreach tool : ['g-ir-scanner', 'g-ir-compiler']
  has_gir = has_gir and find_program(tool, required: gir_option).found()
endforeach
if has_gir
  has_gst_gir = false
  foreach package : [gir_package, gstreamer_dep[0]]
    has_gst_gir = has_gst_gir or import('fs').is_file(package.get_variable('girdir', default_value: '/') / 'Gst-1.0.gir')
  endforeach
  has_gir = gir_option.require(has_gst_gir, error_message: 'GStreamer\'s Gst-1.0.gir is missing').allowed()
endif

introspection = []
if has_gir
  introspection = import('gnome').generate_gir(meta_library,
    sources: meta_sources + meta_headers,
    namespace: 'GstSpot',
    nsversion: '1.0',
    identifier_prefix: ['GstSpot', 'Gst'],
    symbol_prefix: ['gst_spot', 'gst'],
    includes: 'Gst-1.0',
    header: 'gst/spot/spot.h',
    export_packages: 'gstreamer-spot-1.0',
    extra_args: ['--quiet', '--add-init-section=extern void gst_init(gint*, gchar**); g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE); g_setenv("GST_REGISTRY_UPDATE", "no", TRUE); gst_init(NULL, NULL);'],
    install: true,
  )
endif

meta_dep = declare_dependency(link_with: meta_library, dependencies: gstreamer_dep)
