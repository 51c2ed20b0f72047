// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>

#include "base/duration.h"
#include "image/plane.h"

namespace spot::background {

/// Keeps a slowly learned background in step with the light: a lamp, a cloud, a flash, the camera's
/// exposure. When most of the picture has moved away from the background, and one tone curve
/// accounts for it, the background is put through that curve. Objects stay in the foreground.
class Relighter {
 public:
  /// `threshold` is in the picture's levels, and `means` is AdaptiveMean's.
  void follow(LumaPlane picture, Duration elapsed, int threshold, Plane<std::int16_t> means);
  void reset() { sinceChange_.reset(); }

 private:
  /// The background from before the light began to change. A flash burns detail out, and this
  /// brings it back.
  Image<std::int16_t> before_;
  std::optional<Duration> sinceChange_;
};

}  // namespace spot::background
