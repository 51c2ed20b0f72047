// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/pointer_map.h"

#include <gst/video/navigation.h>

#include <algorithm>

#include "base/screen.h"

namespace spot::plugin {
namespace {

/// More than any queue holds.
constexpr size_t kMostWindows = 1024;

/// spotclick gives a box in the frame that it sees, which may have been scaled.
void moveTarget(GstStructure* target, const PointerMap::Shown& shown) {
  gdouble x = 0, y = 0, width = 0, height = 0;
  Size seen;
  if (!gst_structure_get(target, "x", G_TYPE_DOUBLE, &x, "y", G_TYPE_DOUBLE, &y, "width",
                         G_TYPE_DOUBLE, &width, "height", G_TYPE_DOUBLE, &height, "frame-width",
                         G_TYPE_INT, &seen.width, "frame-height", G_TYPE_INT, &seen.height,
                         nullptr) ||
      seen.empty())
    return;
  const Box& window = shown.window;
  const BoxF box = rescaled({float(x), float(y), float(width), float(height)}, seen,
                            {window.width, window.height});
  gst_structure_set(target, "x", G_TYPE_DOUBLE, double(box.x) + window.x, "y", G_TYPE_DOUBLE,
                    double(box.y) + window.y, "width", G_TYPE_DOUBLE, double(box.width), "height",
                    G_TYPE_DOUBLE, double(box.height), "frame-width", G_TYPE_INT, shown.frame.width,
                    "frame-height", G_TYPE_INT, shown.frame.height, nullptr);
}

}  // namespace

void PointerMap::add(const Shown& shown) {
  const std::lock_guard lock(mutex_);
  if (shown_.empty() || shown_.back().window != shown.window || shown_.back().frame != shown.frame)
    shown_.push_back(shown);
  if (shown_.size() > kMostWindows)
    shown_.pop_front();
}

void PointerMap::clear() {
  const std::lock_guard lock(mutex_);
  shown_.clear();
}

EventPtr PointerMap::mapped(GstEvent* event, GstPad* sourcePad) {
  gdouble x = 0, y = 0;
  const bool pointer = GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION &&
                       gst_navigation_event_get_type(event) != GST_NAVIGATION_EVENT_INVALID &&
                       gst_navigation_event_get_coordinates(event, &x, &y);
  const std::optional<Shown> shown =
      pointer || gst_event_has_name(event, "spot-add-target") ? onScreen(sourcePad) : std::nullopt;
  if (!shown)
    return nullptr;
  EventPtr copy(gst_event_copy(event));
  if (pointer)
    gst_navigation_event_set_coordinates(copy.get(), x + shown->window.x, y + shown->window.y);
  else
    moveTarget(gst_event_writable_structure(copy.get()), *shown);
  return copy;
}

std::optional<PointerMap::Shown> PointerMap::onScreen(GstPad* sourcePad) {
  const Duration time = runningTimeOnScreen(sourcePad).value_or(Duration::max());
  const std::lock_guard lock(mutex_);
  if (shown_.empty())
    return std::nullopt;
  const auto after = std::ranges::upper_bound(shown_, time, {}, &Shown::from);
  return after == shown_.begin() ? *after : after[-1];
}

}  // namespace spot::plugin
