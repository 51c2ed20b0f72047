// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "image/plane.h"

namespace spot::cascade_detector {

/// How far an object leans, clockwise.
struct Tilt {
  /// A cascade tolerates a little over half of this to either side.
  static constexpr float kDegreesInStep = 20;

  int steps = 0;

  /// Where an offset within the upright object lies in the leaning one.
  PointF applied(PointF offset) const;
  /// `picture` turned about its centre so that such an object stands upright. It is at least 2x2.
  /// The result lies in `memory`, unless there is nothing to turn.
  LumaPlane righted(LumaPlane picture, Image<std::uint8_t>& memory) const;
};

}  // namespace spot::cascade_detector
