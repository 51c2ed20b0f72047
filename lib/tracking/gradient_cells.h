// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "image/picture.h"
#include "tracking/cells.h"

namespace spot::tracking {

/// The first channels of a cell. The others are left at 0.
inline constexpr int kOrientations = 12;

/// Histograms of oriented gradients with soft votes, normalised by the contrast around each cell.
class GradientCells {
 public:
  static constexpr int kCellPixels = 4;
  /// Votes reach half a cell beyond the outer cells, and a gradient one pixel more.
  static constexpr int kMargin = kCellPixels / 2 + 1;

  /// Divides `window` into `side` by `side` cells.
  void compute(const Picture& picture, const BoxF& window, int side, Cells& cells);

 private:
  Image<std::uint8_t> patch_;
  Image<float> gradients_;
  Cells sums_;
  std::vector<float> energies_;
};

/// The cells of a picture that has turned clockwise about its middle: they move, and so do the
/// votes between their orientations. Cells that come in from beyond the square are 0.
Cells turned(const Cells& cells, int side, float radians);

}  // namespace spot::tracking
