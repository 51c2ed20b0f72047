// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>

#include "base/duration.h"
#include "image/plane.h"

namespace spot::background {

/// Takes rain and snow out of pictures. A drop or a flake lightens a pixel for one picture, so the
/// darker of two pictures is clear of it. That would also hide a light thing that runs, and so is
/// done only while such flashes show all over the picture.
class RainFilter {
 public:
  /// `previous` is the last picture as this left it. `threshold` is in the picture's levels.
  void filter(Image<std::uint8_t>& picture, const Image<std::uint8_t>& previous, Duration elapsed,
              int threshold);
  void reset();
  bool active() const { return wetFor_ > Duration::zero(); }

 private:
  void sample(LumaPlane picture);
  bool flashesAllOver(int threshold) const;

  /// Some rows of the last pictures, the newest first. Side by side they are quicker to read.
  std::array<Image<std::uint8_t>, 3> samples_;
  int sampled_ = 0;
  Image<std::uint8_t> unfiltered_;  ///< The last picture, while active().
  Duration wetFor_{};               ///< The time left.
};

}  // namespace spot::background
