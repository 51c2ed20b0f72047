// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "cascade/buffer.h"
#include "image/plane.h"

namespace spot::cascade {

/// Gives any part of what cv::resize makes with INTER_LINEAR_EXACT, a row at a time, at a cost that
/// follows the size of the part.
class Resampler {
 public:
  /// How the columns are gathered: 8 outputs share a 128-bit block, which is filled in `passes`
  /// shuffles of 16 bytes of the source row each.
  struct Columns {
    int count = 0;  ///< A multiple of kMostLanes.
    int passes = 0;
    Buffer<std::int32_t> starts;    ///< By pass and block: where its 16 bytes are.
    Buffer<std::uint8_t> shuffles;  ///< By pass and column: its two bytes, or 0x80 for none.
    Buffer<std::uint16_t> weights;  ///< By column: of the right byte, in 1/256.
  };

  /// Prepares for `width` columns from `x` of `picture` resized to `size`.
  void start(LumaPlane picture, Size size, int x, int width);
  /// Writes row `y`, in whole vectors.
  void resampleRow(int y, std::uint8_t* out);

 private:
  LumaPlane picture_;
  double rowScale_ = 1;
  Columns columns_;
  int sourceColumns_[2] = {};  ///< The first and the last that are read.
  int fetchedRow_ = 0;
};

}  // namespace spot::cascade
