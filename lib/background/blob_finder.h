// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "background/adaptive_mean.h"
#include "background/rain_filter.h"
#include "background/regions.h"
#include "background/relighter.h"

namespace spot::background {

/// A connected part of the foreground, in the picture's pixels.
struct Blob {
  enum class Shade { Mixed, Lighter, Darker };

  BoxF box;
  PointF centroid;
  float area = 0;
  Shade shade = Shade::Mixed;  ///< Against the background.
  /// It has changed since the picture before, and by more than the light has.
  bool moving = false;
  int region = 0;
};

struct Foreground {
  Size size;  ///< Of the picture.
  std::vector<Blob> blobs{};
  bool wet = false;    ///< It rains or snows.
  bool relit = false;  ///< The light or the exposure is changing.
};

/// The foreground for alarms: at half size, clear of rain, and against a background of its own,
/// whatever the mode of the mask.
class BlobFinder {
 public:
  /// `threshold` is in full-range levels. The first picture, also after reset() or a change of size
  /// or range, has no blobs, and neither has one that is largely foreground.
  Foreground find(LumaPlane picture, Range range, Duration elapsed, int threshold);
  /// Takes one of the last picture's blobs into the background.
  void absorb(const Blob& blob);
  void reset();

 private:
  void startBackground(Range range);

  bool started_ = false;
  Duration age_{};  ///< Of the background.
  RainFilter rain_;
  Image<std::uint8_t> half_;
  Image<std::uint8_t> previous_;
  AdaptiveMean background_;
  Relighter relighter_;
  BitMask mask_;
  BitMask scratch_;
  Regions regions_;
};

}  // namespace spot::background
