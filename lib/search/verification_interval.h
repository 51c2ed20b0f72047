// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cmath>

#include "base/duration.h"
#include "base/geometry.h"

namespace spot::search {

/// How long an object that went from one box to the other in `time` may go without verification:
/// `longest`, or less if it would move by more than `longestStride` of its width meanwhile.
inline Duration verificationInterval(Duration longest, float longestStride, const BoxF& from,
                                     const BoxF& to, Duration time) {
  const float moved = std::hypot(to.center().x - from.center().x, to.center().y - from.center().y);
  const float strides = moved / (longestStride * from.width);
  if (time <= Duration::zero() || strides * inSeconds(longest) <= inSeconds(time))
    return longest;
  return std::chrono::duration_cast<Duration>(time / strides);
}

}  // namespace spot::search
