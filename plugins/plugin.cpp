// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gst/gst.h>

#include "gstspotbackground.h"
#include "gstspotclick.h"
#include "gstspotdetect.h"
#include "gstspoteffect.h"
#include "gstspotexport.h"
#include "gstspotframe.h"
#include "gstspotidentify.h"
#include "gstspotimport.h"
#include "gstspotmqttsink.h"
#include "gstspotoverlay.h"
#include "gstspotter.h"
#include "gstspottrack.h"
#include "gstspotzones.h"
#include "meta/spot.h"

namespace {

gboolean initPlugin(GstPlugin* plugin) {
  gst_spot_objects_meta_get_info();
  gst_spot_motion_meta_get_info();
  gst_spot_zones_meta_get_info();
#if GST_CHECK_VERSION(1, 28, 0)
  // A process that receives the meta then loads this plugin to read it.
  gst_meta_factory_register(plugin, gst_spot_objects_meta_get_info());
  gst_meta_factory_register(plugin, gst_spot_zones_meta_get_info());
#endif

  gboolean registered = TRUE;
  registered &= GST_ELEMENT_REGISTER(spotter, plugin);
  registered &= GST_ELEMENT_REGISTER(spotbackground, plugin);
  registered &= GST_ELEMENT_REGISTER(spotdetect, plugin);
  registered &= GST_ELEMENT_REGISTER(spotexport, plugin);
  registered &= GST_ELEMENT_REGISTER(spotframe, plugin);
  registered &= GST_ELEMENT_REGISTER(spotidentify, plugin);
  registered &= GST_ELEMENT_REGISTER(spotimport, plugin);
  registered &= GST_ELEMENT_REGISTER(spotoverlay, plugin);
  registered &= GST_ELEMENT_REGISTER(spoteffect, plugin);
  registered &= GST_ELEMENT_REGISTER(spotclick, plugin);
  registered &= GST_ELEMENT_REGISTER(spottrack, plugin);
  registered &= GST_ELEMENT_REGISTER(spotzones, plugin);
#ifdef HAVE_MQTT
  registered &= GST_ELEMENT_REGISTER(spotmqttsink, plugin);
#endif
  return registered;
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, spotter,
                  "Finds and follows faces, people and chosen objects", initPlugin, VERSION, "LGPL",
                  PACKAGE, "Unknown package origin")
