// SPDX-License-Identifier: LGPL-2.1-or-later
// The geometry of a scan. A window's position is its top left corner, in the pixels of its level.
#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace spot::cascade {

/// The picture at one scale, as one size of window sees it.
struct Level {
  float scale = 1;  ///< Picture pixels to a pixel of the level.
  int step = 1;     ///< 1 or 2. Only positions whose x and y are multiples of it are scanned.
  Size size;        ///< Of the resized picture.
  Size object;      ///< The window, in picture pixels.
  Box positions;    ///< All that there are; empty if the window does not fit.

  /// A level at any scale from 1/16 up. Below 1 it enlarges the picture.
  static Level at(Size picture, Size window, float scale, int step = 1);

  /// The window at a position, in picture pixels. Rounding can take it a little past the picture's
  /// right and bottom edges; OpenCV clips only after grouping.
  Box boxAt(int x, int y) const;
  /// How many windows a scan of a rectangle of positions covers.
  std::int64_t windowsIn(const Box& area) const;

  bool operator==(const Level&) const = default;
};

/// The levels that cv::CascadeClassifier::detectMultiScale scans, smallest objects first. An empty
/// `maxSize` is no limit. If the limits leave no level, the one nearest to `minSize` is taken.
/// Throws Error unless `scaleFactor` is at least 1.001.
std::vector<Level> pyramidLevels(Size picture, Size window, double scaleFactor, Size minSize = {},
                                 Size maxSize = {});

}  // namespace spot::cascade
