// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>

#include "base/duration.h"
#include "image/plane.h"

namespace spot::background {

/// Halves pictures, and takes rain and snow out of them. A drop or a flake lightens a pixel for one
/// picture, so the darker of two pictures is clear of it. That would also hide a light thing that
/// runs, and so is done only while such flashes show all over the picture.
class RainFilter {
 public:
  /// `threshold` is in the picture's levels.
  void filter(LumaPlane picture, Duration elapsed, int threshold, Image<std::uint8_t>& out);
  void reset() { kept_ = 0; }
  bool active() const { return kept_ > 1 && wetFor_ > Duration::zero(); }

 private:
  bool flashesAllOver(int threshold) const;

  std::array<Image<std::uint8_t>, 3> halves_;  ///< The newest first.
  int kept_ = 0;
  Duration wetFor_{};  ///< The time left.
};

}  // namespace spot::background
