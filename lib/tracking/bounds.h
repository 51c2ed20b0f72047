// SPDX-License-Identifier: LGPL-2.1-or-later
// What every engine's filter does with the boxes that it is given.
#pragma once

#include <algorithm>

#include "base/geometry.h"

namespace spot::tracking {

inline float bounded(float value, float low, float high) {
  return value >= low ? std::min(value, high) : low;  // Also takes NaN to `low`.
}

inline double shareInside(const BoxF& box, Size picture) {
  return intersection(box, BoxF::of(picture)).area() / box.area();
}

/// The nearest box that has its centre in the picture and a size that can be sampled.
inline BoxF clampedTo(const BoxF& box, Size picture) {
  constexpr float kLeastSide = 4;
  const float longest = std::max(2.0F * float(picture.longerSide()), kLeastSide);
  return boxAround({bounded(box.center().x, 0, float(picture.width)),
                    bounded(box.center().y, 0, float(picture.height))},
                   bounded(box.width, kLeastSide, longest),
                   bounded(box.height, kLeastSide, longest));
}

}  // namespace spot::tracking
