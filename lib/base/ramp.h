// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>

namespace spot {

/// 0 up to `low`, 1 from `high`, and a straight line between.
inline float ramp(float value, float low, float high) {
  return std::clamp((value - low) / (high - low), 0.0F, 1.0F);
}

}  // namespace spot
