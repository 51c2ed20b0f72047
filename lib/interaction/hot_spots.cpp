// SPDX-License-Identifier: LGPL-2.1-or-later
#include "interaction/hot_spots.h"

#include <algorithm>

namespace spot::interaction {

std::optional<Object> HotSpots::Still::objectAt(PointF point, const Selection& selection) const {
  std::optional<Object> smallest;
  for (const Object& object : selection.shownIn(scene)) {
    if (object.box.contains(point) && (!smallest || object.box.area() < smallest->box.area()))
      smallest = object;
  }
  return smallest;
}

void HotSpots::add(Still still) {
  remembered_ += 1 + still.scene.objects.size();
  stills_.push_back(std::move(still));
  while (remembered_ > kMostRemembered && stills_.size() > 1) {
    remembered_ -= 1 + stills_.front().scene.objects.size();
    stills_.pop_front();
  }
}

void HotSpots::clear() {
  stills_.clear();
  remembered_ = 0;
}

const HotSpots::Still* HotSpots::onScreen(std::optional<Duration> runningTime) const {
  if (stills_.empty())
    return nullptr;
  if (!runningTime)
    return &stills_.back();
  // Not equal but nearest, since an element downstream may have changed the frame rate.
  return &*std::ranges::min_element(
      stills_, {}, [&](const Still& still) { return abs(still.runningTime - *runningTime); });
}

BoxF draggedBox(PointF from, PointF to, Size frame, float clickSize) {
  constexpr float kLeastDrag = 8;
  const BoxF dragged = intersection(boxSpanning(from, to), BoxF::of(frame));
  if (dragged.shorterSide() >= kLeastDrag)
    return dragged;
  const float side = clickSize * float(frame.shorterSide());
  return intersection(boxAround(from, side, side), BoxF::of(frame));
}

}  // namespace spot::interaction
