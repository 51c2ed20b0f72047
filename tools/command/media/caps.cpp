// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/caps.h"

#include <gst/pbutils/pbutils.h>

namespace spot::command {

const char* mediaTypeOf(const GstCaps* caps) {
  return gst_caps_get_size(caps) > 0 ? gst_structure_get_name(gst_caps_get_structure(caps, 0)) : "";
}

CapsPtr capsOf(GstPad* pad) {
  GstCaps* caps = gst_pad_get_current_caps(pad);
  return CapsPtr(caps ? caps : gst_pad_query_caps(pad, nullptr));
}

bool matches(const GstCaps* caps, const char* description) {
  return description &&
         gst_caps_can_intersect(caps, CapsPtr(gst_caps_from_string(description)).get());
}

std::string codecName(const GstCaps* caps) {
  gst_pb_utils_init();
  g_autofree char* name =
      gst_caps_is_fixed(caps) ? gst_pb_utils_get_codec_description(caps) : nullptr;
  return name ? name : mediaTypeOf(caps);
}

bool canDecode(const GstCaps* caps) {
  if (g_str_has_suffix(mediaTypeOf(caps), "/x-raw"))
    return true;
  const CapsPtr type(gst_caps_new_empty_simple(mediaTypeOf(caps)));
  GList* all =
      gst_element_factory_list_get_elements(GST_ELEMENT_FACTORY_TYPE_DECODER, GST_RANK_MARGINAL);
  GList* fitting = gst_element_factory_list_filter(all, type.get(), GST_PAD_SINK, FALSE);
  const bool found = fitting;
  gst_plugin_feature_list_free(fitting);
  gst_plugin_feature_list_free(all);
  return found;
}

GstVideoColorimetry colorimetryOf(const GstCaps* caps) {
  GstVideoColorimetry color{};
  if (const char* text = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"))
    gst_video_colorimetry_from_string(&color, text);
  return color;
}

void setColorimetry(GstCaps* caps, const GstVideoColorimetry& color) {
  g_autofree char* text = gst_video_colorimetry_to_string(&color);
  gst_caps_set_simple(caps, "colorimetry", G_TYPE_STRING, text, nullptr);
}

}  // namespace spot::command
