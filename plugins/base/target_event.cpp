// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/target_event.h"

namespace spot::plugin {
namespace {

constexpr char kName[] = "spot-add-target";

}  // namespace

EventPtr makeTargetEvent(const NewTarget& target) {
  // clang-format off
  GstStructure* fields = gst_structure_new(kName,
      "x", G_TYPE_DOUBLE, double(target.box.x),
      "y", G_TYPE_DOUBLE, double(target.box.y),
      "width", G_TYPE_DOUBLE, double(target.box.width),
      "height", G_TYPE_DOUBLE, double(target.box.height),
      "frame-width", G_TYPE_INT, target.frame.width,
      "frame-height", G_TYPE_INT, target.frame.height,
      nullptr);
  // clang-format on
  return EventPtr(gst_event_new_custom(GST_EVENT_CUSTOM_UPSTREAM, fields));
}

std::optional<NewTarget> parseTargetEvent(GstEvent* event) {
  if (!gst_event_has_name(event, kName))
    return std::nullopt;
  gdouble x = 0, y = 0, width = 0, height = 0;
  Size frame;
  // clang-format off
  const bool complete = gst_structure_get(gst_event_get_structure(event),
      "x", G_TYPE_DOUBLE, &x,
      "y", G_TYPE_DOUBLE, &y,
      "width", G_TYPE_DOUBLE, &width,
      "height", G_TYPE_DOUBLE, &height,
      "frame-width", G_TYPE_INT, &frame.width,
      "frame-height", G_TYPE_INT, &frame.height,
      nullptr);
  // clang-format on
  if (!complete || frame.empty())
    return std::nullopt;
  return NewTarget{{float(x), float(y), float(width), float(height)}, frame};
}

}  // namespace spot::plugin
