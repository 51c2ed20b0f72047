// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/trail.h"

#include <algorithm>
#include <cmath>

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;

/// A velocity is measured over this time, and a steady box looks this far each way.
constexpr Duration kSpan = 200ms;
constexpr Duration kStep = 40ms;
/// A steady box grows ahead of its object, and shrinks after it, by this share a second.
constexpr float kGrowth = 1.5F;

/// `share` may lie outside 0..1.
PointF between(PointF from, PointF to, float share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

float shareOf(Duration part, Duration whole) {
  return whole == 0s ? 0 : float(inSeconds(part) / inSeconds(whole));
}

}  // namespace

void Trail::append(Duration time, const BoxF& box) {
  if (time == end())
    points_.back().box = hull(newest(), box);
  else
    points_.push_back({time, box});
}

void Trail::forgetBefore(Duration time) {
  while (points_.size() > 1 && points_[1].time <= std::min(time, end()) - kSpan)
    points_.pop_front();
}

BoxF Trail::at(Duration time) const {
  if (time <= start() || time >= end()) {
    const Point& edge = time <= start() ? points_.front() : points_.back();
    const auto inner = std::ranges::lower_bound(
        points_, time <= start() ? std::min(start() + kSpan, end()) : end() - kSpan, {},
        &Point::time);
    const float share = shareOf(time - edge.time, inner->time - edge.time);
    return boxAround(between(edge.box.center(), inner->box.center(), share), edge.box.width,
                     edge.box.height);
  }
  const auto after = std::ranges::upper_bound(points_, time, {}, &Point::time);
  const Point& before = after[-1];
  const float share = shareOf(time - before.time, after->time - before.time);
  return boxAround(between(before.box.center(), after->box.center(), share),
                   std::lerp(before.box.width, after->box.width, share),
                   std::lerp(before.box.height, after->box.height, share));
}

BoxF Trail::steadyAt(Duration time, float slack) const {
  const BoxF now = at(time);
  PointF drift;
  float weights = 0;
  float width = 0;
  float height = 0;
  for (Duration offset = -kSpan; offset <= kSpan; offset += kStep) {
    const BoxF box = at(time + offset);
    const float weight = 1 - shareOf(std::chrono::abs(offset), kSpan);
    drift.x += weight * (box.center().x - now.center().x);
    drift.y += weight * (box.center().y - now.center().y);
    weights += weight;
    const float kept = 1 - kGrowth * float(std::abs(inSeconds(offset)));
    width = std::max(width, kept * box.width);
    height = std::max(height, kept * box.height);
  }
  const auto within = [&](float sum, float side) {
    return std::clamp(sum / weights, -slack * side, slack * side);
  };
  return boxAround(
      {now.center().x + within(drift.x, now.width), now.center().y + within(drift.y, now.height)},
      width, height);
}

}  // namespace spot::redaction
