// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/pointer_map.h"

#include <gst/video/navigation.h>

#include <algorithm>

#include "base/screen.h"
#include "base/target_event.h"

namespace spot::plugin {
namespace {

/// More than any queue holds.
constexpr size_t kMostWindows = 1024;

NewTarget inFrame(const NewTarget& target, const PointerMap::Shown& shown) {
  const Box& window = shown.window;
  const BoxF box = target.boxIn({window.width, window.height});
  return {{box.x + float(window.x), box.y + float(window.y), box.width, box.height}, shown.frame};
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
  const std::optional<NewTarget> target = parseTargetEvent(event);
  const std::optional<Shown> shown = pointer || target ? onScreen(sourcePad) : std::nullopt;
  if (!shown)
    return nullptr;
  if (target)
    return makeTargetEvent(inFrame(*target, *shown));
  EventPtr copy(gst_event_copy(event));
  gst_navigation_event_set_coordinates(copy.get(), x + shown->window.x, y + shown->window.y);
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
