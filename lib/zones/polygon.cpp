// SPDX-License-Identifier: LGPL-2.1-or-later
#include "zones/polygon.h"

#include <algorithm>
#include <array>
#include <limits>

namespace spot::zones {
namespace {

/// Each has its ends on the two sides of the other, so those that only touch do not.
bool cross(const Segment& a, const Segment& b) {
  return a.offsetOf(b.from) * a.offsetOf(b.to) < 0 && b.offsetOf(a.from) * b.offsetOf(a.to) < 0;
}

bool anyEdge(Polygon polygon, const auto& holds) {
  for (size_t i = 0; i < polygon.size(); ++i) {
    if (holds(edgeOf(polygon, i)))
      return true;
  }
  return false;
}

}  // namespace

double Segment::offsetOf(PointF point) const {
  const double x = double(to.x) - from.x;
  const double y = double(to.y) - from.y;
  const double area = x * (double(point.y) - from.y) - y * (double(point.x) - from.x);
  return area == 0 ? 0 : area / std::sqrt(x * x + y * y);
}

double Segment::distanceTo(PointF point) const {
  const auto beyond = [&](PointF end, PointF other) {
    return (point.x - end.x) * (other.x - end.x) + (point.y - end.y) * (other.y - end.y) <= 0;
  };
  if (beyond(from, to))
    return std::hypot(point.x - from.x, point.y - from.y);
  return beyond(to, from) ? std::hypot(point.x - to.x, point.y - to.y) : std::abs(offsetOf(point));
}

int Segment::crossingBy(const Segment& step) const {
  const int change = int(offsetOf(step.to) >= 0) - int(offsetOf(step.from) >= 0);
  return change != 0 && step.offsetOf(from) * step.offsetOf(to) <= 0 ? change : 0;
}

Segment edgeOf(Polygon polygon, size_t index) {
  return {polygon[index], polygon[(index + 1) % polygon.size()]};
}

bool contains(Polygon polygon, PointF point) {
  bool inside = false;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Segment edge = edgeOf(polygon, i);
    const bool downwards = edge.to.y > point.y;
    if ((edge.from.y > point.y) != downwards && (edge.offsetOf(point) > 0) == downwards)
      inside = !inside;
  }
  return inside;
}

double distanceToOutline(Polygon polygon, PointF point) {
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < polygon.size(); ++i)
    least = std::min(least, edgeOf(polygon, i).distanceTo(point));
  return least;
}

bool crossesItself(Polygon polygon) {
  return anyEdge(polygon, [&](const Segment& one) {
    return anyEdge(polygon, [&](const Segment& other) { return cross(one, other); });
  });
}

bool isFlat(Polygon polygon) {
  constexpr double kRoundingError = 0.01;
  return !anyEdge(polygon, [&](const Segment& edge) {
    return std::ranges::any_of(
        polygon, [&](PointF point) { return std::abs(edge.offsetOf(point)) > kRoundingError; });
  });
}

bool touches(Polygon polygon, const BoxF& box) {
  const std::array<PointF, 4> corners = {
      {{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}}};
  return contains(polygon, box.center()) || anyEdge(polygon, [&](const Segment& edge) {
           return box.contains(edge.from) ||
                  anyEdge(corners, [&](const Segment& side) { return side.crossingBy(edge) != 0; });
         });
}

}  // namespace spot::zones
