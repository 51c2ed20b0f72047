// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>

#include "base/duration.h"
#include "base/geometry.h"

namespace spot::redaction {

/// One object's boxes through time, with no break. It has at least one.
class Trail {
 public:
  Trail(Duration time, const BoxF& box) : points_{{time, box}} {}

  Duration start() const { return points_.front().time; }
  Duration end() const { return points_.back().time; }
  const BoxF& newest() const { return points_.back().box; }

  /// A second box at the same time widens the first.
  void append(Duration time, const BoxF& box);
  void prepend(Duration time, const BoxF& box) { points_.push_front({time, box}); }
  /// Drops what no question about `time` or later needs.
  void forgetBefore(Duration time);

  /// Beyond either end, the box goes on as it was moving.
  BoxF at(Duration time) const;
  /// The same without jitter. It is never smaller, and lies off by no more than `slack` of its
  /// size.
  BoxF steadyAt(Duration time, float slack) const;

 private:
  struct Point {
    Duration time{};
    BoxF box;
  };

  std::deque<Point> points_;
};

}  // namespace spot::redaction
