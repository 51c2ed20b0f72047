// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/caption_layout.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace spot::render {
namespace {

/// A caption gives way by up to this many of its heights, from its place or from above its object.
constexpr int kMostRows = 3;
/// The share of its height that it keeps clear when it does.
constexpr int kGapsInHeight = 8;

bool meet(const Box& a, const Box& b) { return !intersection(a, b).empty(); }

float distance(const Box& a, const Box& b) {
  return std::hypot(float(a.x - b.x), float(a.y - b.y));
}

}  // namespace

Box titleSafeArea(Size picture) {
  const auto margin = [](int side) { return std::min((side + 19) / 20, (side - 1) / 2); };
  return Box::of(picture).grown(-margin(picture.width), -margin(picture.height));
}

void CaptionLayout::startFrame(const Box& bounds) {
  bounds_ = bounds;
  taken_.clear();
  displacedBefore_ = std::exchange(displaced_, {});
}

Box CaptionLayout::place(TrackId id, const Box& wanted, const BoxF& object) {
  Box box = wanted;
  if (std::ranges::any_of(taken_, [&](const Box& other) { return meet(other, wanted); })) {
    const auto before = displacedBefore_.find(id);
    box = nearestFree(wanted, before == displacedBefore_.end() ? wanted : before->second, object);
    if (id != TrackId::None && !box.empty())
      displaced_[id] = box;
  }
  taken_.push_back(box);
  return box;
}

Box CaptionLayout::nearestFree(const Box& wanted, const Box& before, const BoxF& object) const {
  const int gap = wanted.height / kGapsInHeight;
  const Box own = covering(object);
  // Sideways, a caption stays over its object's middle.
  const int aside = std::max((wanted.width - own.width) / 2, wanted.width / 4);
  const Box above{wanted.x, own.y - gap - wanted.height, wanted.width, wanted.height};
  const Box reach =
      intersection(hull(wanted, above).grown(aside, kMostRows * (wanted.height + gap)), bounds_);
  std::vector<Box> near;
  std::ranges::copy_if(taken_, std::back_inserter(near),
                       [&](const Box& other) { return meet(other, reach); });

  Box best;
  const auto costOf = [&](const Box& box) {
    return distance(box, wanted) + distance(box, before) / 2;
  };
  const auto consider = [&](int x, int y) {
    const Box box{x, y, wanted.width, wanted.height};
    const bool hidesMore = intersection(box, own).area() > intersection(wanted, own).area();
    if (intersection(box, reach) == box && (!hidesMore || wanted.contains(object.center())) &&
        (best.empty() || costOf(box) < costOf(best)) &&
        std::ranges::none_of(near, [&](const Box& other) { return meet(other, box); }))
      best = box;
  };
  for (const Box& other : near) {
    consider(wanted.x, other.bottom() + gap);
    consider(wanted.x, other.y - gap - wanted.height);
    consider(other.right() + gap, wanted.y);
    consider(other.x - gap - wanted.width, wanted.y);
  }
  consider(above.x, above.y);
  return best;
}

}  // namespace spot::render
