// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/zone_overlay.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "zones/polygon.h"

namespace spot::render {
namespace {

using zones::Segment;

constexpr Color kEmptyZone = 0xFFF0F0F0;
constexpr Color kOccupiedZone = 0xFFFFC53D;
constexpr Color kLine = 0xFF4FE0CB;
constexpr Color kEdge = 0xFF14161A;

// Shares of the canvas's short side.
constexpr float kStrokeRadius = 1.0F / 540;
constexpr float kArrowLength = 1.0F / 24;

PointF pointAt(const Segment& segment, float share) {
  return {std::lerp(segment.from.x, segment.to.x, share),
          std::lerp(segment.from.y, segment.to.y, share)};
}

/// Liang and Barsky's clipping.
std::optional<Segment> clipped(const Segment& segment, const BoxF& box) {
  float first = 0;
  float last = 1;
  const auto keepBetween = [&](float from, float to, float least, float most) {
    if (from == to)
      return from >= least && from <= most;
    const float a = (least - from) / (to - from);
    const float b = (most - from) / (to - from);
    first = std::max(first, std::min(a, b));
    last = std::min(last, std::max(a, b));
    return first < last;
  };
  if (!keepBetween(segment.from.x, segment.to.x, box.x, box.right()) ||
      !keepBetween(segment.from.y, segment.to.y, box.y, box.bottom()))
    return std::nullopt;
  return Segment{pointAt(segment, first), pointAt(segment, last)};
}

/// From the middle of a line to its inner side. `length` is in rows.
void addArrow(Segment line, float length, float pixelAspect, std::vector<Segment>& segments) {
  const PointF along{(line.to.x - line.from.x) * pixelAspect, line.to.y - line.from.y};
  const float scale = length / std::max(std::hypot(along.x, along.y), 1e-3F);
  const PointF middle = pointAt(line, 0.5F);
  const auto at = [&](float inwards, float sideways) {
    return PointF{middle.x + scale * (sideways * along.x - inwards * along.y) / pixelAspect,
                  middle.y + scale * (sideways * along.y + inwards * along.x)};
  };
  for (const PointF tail : {middle, at(0.65F, -0.3F), at(0.65F, 0.3F)})
    segments.push_back({tail, at(1, 0)});
}

/// A stroke costs its bounding box, so a slanting one is cut into pieces.
void addStroke(const Segment& segment, float radius, float pixelAspect, Color color,
               std::vector<Layer>& layers) {
  const int pieces = 1 + int(boxSpanning(segment.from, segment.to).shorterSide() / (8 * radius));
  for (int i = 0; i < pieces; ++i) {
    layers.push_back(stroke(pointAt(segment, float(i) / float(pieces)),
                            pointAt(segment, float(i + 1) / float(pieces)), radius, pixelAspect,
                            color));
  }
}

Color colorOf(const zones::Rule& rule) {
  return rule.isLine() ? kLine : rule.occupants.empty() ? kEmptyZone : kOccupiedZone;
}

std::string countOf(const zones::Rule& rule) {
  const zones::Tally total = rule.total();
  if (!rule.isLine())
    return rule.name + ": " + std::to_string(total.count());
  return rule.name + ": " + std::to_string(total.in) + " in, " + std::to_string(total.out) + " out";
}

}  // namespace

ZoneOverlay::ZoneOverlay() {
  OverlayStyle style;
  style.boxes = false;
  counts_.setStyle(std::move(style));
}

void ZoneOverlay::draw(const Canvas& canvas, const std::vector<zones::Rule>& rules,
                       std::vector<Layer>& layers) {
  if (std::exchange(canvas_, canvas) != canvas)
    figures_.clear();
  figures_.resize(rules.size());
  std::vector<Object> counts;
  for (size_t i = 0; i < rules.size(); ++i) {
    Figure& figure = figures_[i];
    if (figure.points != rules[i].points || figure.color != colorOf(rules[i]))
      paint(figure = {rules[i].points, colorOf(rules[i])});
    layers.insert(layers.end(), figure.layers.begin(), figure.layers.end());
    if (!figure.layers.empty())
      counts.push_back({figure.anchor, countOf(rules[i])});
  }
  counts_.draw(canvas, counts, {}, layers);
}

void ZoneOverlay::paint(Figure& figure) const {
  const float radius = std::max(canvas_.shortSide() * kStrokeRadius, 1.0F);
  const bool isLine = figure.points.size() == 2;
  std::vector<Segment> segments;
  std::vector<BoxF> ends;
  for (size_t i = 0; i < (isLine ? 1 : figure.points.size()); ++i) {
    if (const auto side = clipped(zones::edgeOf(figure.points, i), BoxF::of(canvas_.frameSize()))) {
      segments.push_back(*side);
      ends.insert(ends.end(), {boxAround(side->from, 0, 0), boxAround(side->to, 0, 0)});
    }
  }
  if (segments.empty())
    return;
  figure.anchor = std::ranges::min(ends, {}, [&](const BoxF& end) {
    const BoxF shown = canvas_.fromFrame(end);
    return std::pair(shown.y, shown.x);
  });
  if (isLine)
    addArrow(segments[0], canvas_.shortSide() * kArrowLength, canvas_.frameAspect(), segments);
  // The dark edge sets them off from any picture.
  for (const auto& [width, color] :
       {std::pair(radius + 1, kEdge), std::pair(radius, figure.color)}) {
    for (const Segment& segment : segments)
      addStroke(segment, width, canvas_.frameAspect(), color, figure.layers);
  }
}

}  // namespace spot::render
