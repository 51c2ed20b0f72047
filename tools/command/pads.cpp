// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/pads.h"

#include <utility>

#include "base/owned.h"

namespace spot::command {

using plugin::CapsPtr;
using plugin::ObjectPtr;

std::optional<GstSegment> segmentOn(GstPad* pad) {
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
  GstSegment segment{};
  if (event)
    gst_event_copy_segment(event, &segment);
  return segment.format == GST_FORMAT_TIME ? std::optional(segment) : std::nullopt;
}

GstPad* padOf(GstElement* element, const char* name) {
  return ObjectPtr<GstPad>(gst_element_get_static_pad(element, name)).get();
}

void watchBuffers(GstPad* pad, std::function<void(GstPad*, GstBuffer*)> see) {
  using See = decltype(see);
  gst_pad_add_probe(
      pad, GST_PAD_PROBE_TYPE_BUFFER,
      [](GstPad* watched, GstPadProbeInfo* info, gpointer call) {
        (*static_cast<See*>(call))(watched, GST_PAD_PROBE_INFO_BUFFER(info));
        return GST_PAD_PROBE_OK;
      },
      new See(std::move(see)), [](gpointer call) { delete static_cast<See*>(call); });
}

void changeEvents(GstPad* pad, GstEventType type, std::function<GstEvent*(GstEvent*)> change) {
  using Rule = std::pair<GstEventType, decltype(change)>;
  gst_pad_add_probe(
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      [](GstPad*, GstPadProbeInfo* info, gpointer data) {
        const Rule& rule = *static_cast<Rule*>(data);
        GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
        GstEvent* changed =
            GST_EVENT_TYPE(event) == rule.first ? rule.second(event) : gst_event_ref(event);
        if (!changed)
          return GST_PAD_PROBE_DROP;
        gst_event_unref(event);
        info->data = changed;
        return GST_PAD_PROBE_OK;
      },
      new Rule(type, std::move(change)), [](gpointer rule) { delete static_cast<Rule*>(rule); });
}

void changeCaps(GstPad* pad, std::function<void(GstCaps*)> change) {
  changeEvents(pad, GST_EVENT_CAPS, [change = std::move(change)](GstEvent* event) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    const CapsPtr copy(gst_caps_copy(caps));
    change(copy.get());
    return gst_event_new_caps(copy.get());
  });
}

}  // namespace spot::command
