// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/upstream.h"

#include <gst/video/video.h>

#include <algorithm>

namespace spot::plugin {
namespace {

std::optional<guint> unsignedProperty(GstElement* element, const char* name) {
  const GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name);
  if (!spec || spec->value_type != G_TYPE_UINT)
    return std::nullopt;
  guint value = 0;
  g_object_get(element, name, &value, nullptr);
  return value;
}

}  // namespace

std::vector<ObjectPtr<GstElement>> elementsUpstream(GstPad* sinkPad) {
  std::vector<ObjectPtr<GstElement>> elements;
  for (ObjectPtr<GstPad> peer(gst_pad_get_peer(sinkPad)); peer;) {
    if (GstElement* element = gst_pad_get_parent_element(peer.get()))
      elements.emplace_back(element);
    g_autoptr(GstIterator) links = gst_pad_iterate_internal_links(peer.get());
    g_auto(GValue) link = G_VALUE_INIT;
    const bool linked = links && gst_iterator_next(links, &link) == GST_ITERATOR_OK;
    peer.reset(linked ? gst_pad_get_peer(GST_PAD(g_value_get_object(&link))) : nullptr);
  }
  return elements;
}

bool turnedUpstream(GstPad* sinkPad) {
  return std::ranges::any_of(elementsUpstream(sinkPad), [](const auto& element) {
    GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
    if (GST_IS_VIDEO_DIRECTION(element.get()))
      g_object_get(element.get(), "video-direction", &direction, nullptr);
    return direction != GST_VIDEO_ORIENTATION_IDENTITY;
  });
}

std::optional<guint> foreignDetectorInterval(GstPad* sinkPad) {
  // Their classification does not set them apart: facedetect calls itself an effect.
  constexpr char kDetectorNames[] =
      "^(facedetect|handdetect|cvtracker|gvadetect|nvinfer.*|(?!classifier).*(objectdetector|"
      "tensordec.*))$";
  for (const ObjectPtr<GstElement>& element : elementsUpstream(sinkPad)) {
    GstElementFactory* factory = gst_element_get_factory(element.get());
    if (!factory || !g_regex_match_simple(kDetectorNames, GST_OBJECT_NAME(factory), {}, {}))
      continue;
    // DL Streamer counts the frames in an interval, and DeepStream those that it skips.
    return unsignedProperty(element.get(), "inference-interval")
        .value_or(unsignedProperty(element.get(), "interval").value_or(0) + 1);
  }
  return std::nullopt;
}

}  // namespace spot::plugin
