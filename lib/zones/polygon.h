// SPDX-License-Identifier: LGPL-2.1-or-later
// Segments and polygons, with y downwards.
#pragma once

#include <span>

#include "base/geometry.h"

namespace spot::zones {

struct Segment {
  PointF from;
  PointF to;

  /// The distance from the endless line: positive on the right, seen from `from` towards `to`.
  double offsetOf(PointF point) const;
  double distanceTo(PointF point) const;
  /// 1 if `step` passes through the segment from left to right, -1 if from right to left, else 0.
  /// A point on the line is on its right, so a path that stops there crosses once.
  int crossingBy(const Segment& step) const;
};

using Polygon = std::span<const PointF>;

/// From the point `index` to the next.
Segment edgeOf(Polygon polygon, size_t index);
bool contains(Polygon polygon, PointF point);
double distanceToOutline(Polygon polygon, PointF point);
bool crossesItself(Polygon polygon);
/// All its points lie on one line.
bool isFlat(Polygon polygon);
/// Whether any of a polygon, or of a line of two points, is in `box`.
bool touches(Polygon polygon, const BoxF& box);

}  // namespace spot::zones
