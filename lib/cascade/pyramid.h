// SPDX-License-Identifier: LGPL-2.1-or-later
// The geometry of a scan.
#pragma once

#include <vector>

#include "base/grid.h"

namespace spot::cascade {

/// The picture at one scale, as one size of window sees it.
struct Level : Grid {
  Size size;  ///< Of the resized picture.

  /// A level at any scale from 1/16 up. Below 1 it enlarges the picture. `step` is 1 or 2.
  static Level at(Size picture, Size window, float scale, int step = 1);

  /// The window at a position, in picture pixels. Rounding can take it a little past the picture's
  /// right and bottom edges; OpenCV clips only after grouping.
  Box boxAt(int x, int y) const;

  bool operator==(const Level&) const = default;
};

/// The levels that cv::CascadeClassifier::detectMultiScale scans, smallest objects first. An empty
/// `maxSize` is no limit. If the limits leave no level, the one nearest to `minSize` is taken.
/// Throws Error unless `scaleFactor` is at least 1.001.
std::vector<Level> pyramidLevels(Size picture, Size window, double scaleFactor, Size minSize = {},
                                 Size maxSize = {});

}  // namespace spot::cascade
