// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/window_caps.h"

#include <optional>
#include <string>

#include "base/error.h"
#include "base/upstream.h"
#include "base/video_format.h"

namespace spot::plugin {
namespace {

/// None unless all that matters is fixed.
std::optional<framing::Raster> rasterOf(const GstStructure* caps) {
  framing::Raster raster;
  gint across = 1, down = 1;
  const char* interlacing = gst_structure_has_field(caps, "interlace-mode")
                                ? gst_structure_get_string(caps, "interlace-mode")
                                : "progressive";
  if (!interlacing || !gst_structure_get_int(caps, "width", &raster.size.width) ||
      !gst_structure_get_int(caps, "height", &raster.size.height) || raster.size.empty() ||
      (gst_structure_has_field(caps, "pixel-aspect-ratio") &&
       !gst_structure_get_fraction(caps, "pixel-aspect-ratio", &across, &down)))
    return std::nullopt;
  raster.pixelAspect = across > 0 ? double(across) / down : 1;
  raster.interlaced = !g_str_equal(interlacing, "progressive");
  return raster;
}

}  // namespace

CapsPtr WindowCaps::outputFor(const GstCaps* input) const {
  CapsPtr output = withAnySize(input);
  for (guint i = 0; i < gst_caps_get_size(input); ++i) {
    if (std::optional<framing::Raster> raster = rasterOf(gst_caps_get_structure(input, i))) {
      if (!visible.empty())
        raster->size = visible;
      raster->transposed = transposed;
      const Size size = framing::windowSize(shape, *raster);
      gst_structure_set(gst_caps_get_structure(output.get(), i), "width", G_TYPE_INT, size.width,
                        "height", G_TYPE_INT, size.height, nullptr);
    }
  }
  return output;
}

CapsPtr withAnySize(const GstCaps* caps) {
  CapsPtr result(gst_caps_copy(caps));
  if (!gst_caps_is_any(caps)) {
    gst_caps_set_simple(result.get(), "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height",
                        GST_TYPE_INT_RANGE, 1, G_MAXINT, nullptr);
  }
  return result;
}

bool quarterTurnComing(GstPad* sinkPad) {
  VideoFormat format;
  for (const ObjectPtr<GstElement>& element : elementsUpstream(sinkPad)) {
    const ObjectPtr<GstPad> pad(gst_element_get_static_pad(element.get(), "sink"));
    for (guint i = 0; const EventPtr event{
             pad ? gst_pad_get_sticky_event(pad.get(), GST_EVENT_TAG, i) : nullptr};
         ++i) {
      GstTagList* tags = nullptr;
      gst_event_parse_tag(event.get(), &tags);
      if (gst_video_orientation_from_tag(tags, &format.orientation))
        return format.mapping().orientation().transpose && !turnedUpstream(sinkPad);
    }
  }
  return false;
}

void checkSizeDownstream(GstPad* sourcePad, GstCaps* output) {
  const CapsPtr taken(gst_pad_peer_query_caps(sourcePad, withAnySize(output).get()));
  if (gst_caps_is_empty(taken.get()) || gst_caps_can_intersect(taken.get(), output))
    return;
  const Size size = rasterOf(gst_caps_get_structure(output, 0)).value_or(framing::Raster{}).size;
  throw Error(Error::Kind::Setting,
              "The window is " + std::to_string(size.width) + "x" + std::to_string(size.height) +
                  ", and downstream asks for another size. Put videoscale after spotframe.");
}

}  // namespace spot::plugin
