// SPDX-License-Identifier: LGPL-2.1-or-later
// The background model of Moreira et al.: B = (1 - rate) B + rate I, and a pixel has changed where
// |I - B| > threshold.
#pragma once

#include <cstdint>
#include <vector>

#include "background/bit_mask.h"
#include "base/duration.h"
#include "image/frame.h"
#include "image/plane.h"

namespace spot::background {

/// A picture's levels to one full-range level.
inline double levelScale(Range range) { return range == Range::Limited ? 219.0 / 255 : 1.0; }

class AdaptiveMean {
 public:
  AdaptiveMean() = default;
  AdaptiveMean(const AdaptiveMean&) = delete;
  AdaptiveMean& operator=(const AdaptiveMean&) = delete;

  struct Rates {
    double still = 0;    ///< For pixels within the threshold, per kNominalFramePeriod.
    double changed = 0;  ///< For the others.
  };

  /// Takes the picture as the background.
  void start(LumaPlane picture, Range range);
  bool fits(Size size, Range range) const { return size == means_.size() && range == range_; }

  /// Compares a picture that fits() with the background, and then learns from it. The threshold is
  /// in full-range levels.
  void update(LumaPlane picture, Duration elapsed, Rates rates, int threshold, BitMask& changed);

  /// The last update's picture in square cells, at most 64 to a side, as full-range levels. It
  /// comes from the same pass over the pixels.
  Plane<const float> thumbnail() const { return thumbnail_.plane(); }

  /// The background, in the picture's levels with kMeanFractionBits of fraction.
  Plane<std::int16_t> means() { return means_; }
  /// Takes part of one row as the background.
  void adopt(LumaPlane picture, int y, int left, int right);

 private:
  /// Turns a rate into steps that 16 bits can take. A small step would round to nothing while the
  /// mean was still far off, so small ones are saved up until they move a mean half a level away.
  class Learning {
   public:
    std::int16_t step(double rate, Duration elapsed);

   private:
    double kept_ = 1;  ///< The share of the old mean that should be left by now.
  };

  void storeThumbnailRow(const std::uint16_t* columnSums, int y, int cellSide);

  std::vector<std::int16_t> storage_;
  Plane<std::int16_t> means_;  ///< In storage_.
  Range range_ = Range::Full;
  Learning still_;
  Learning changed_;
  std::vector<std::uint16_t> columnSums_;
  Image<float> thumbnail_;
};

}  // namespace spot::background
