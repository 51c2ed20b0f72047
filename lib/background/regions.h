// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "background/bit_mask.h"
#include "base/geometry.h"

namespace spot::background {

/// The 8-connected parts of a mask, as runs of pixels. The cost follows the outlines, not the area.
class Regions {
 public:
  struct Run {
    int y = 0;
    int left = 0;
    int right = 0;   ///< One past the last pixel.
    int region = 0;  ///< An index in regions().
  };

  struct Region {
    Box box;
    int area = 0;
  };

  void find(const BitMask& mask);
  /// Leaves a region with no area. Its runs stay.
  void dismiss(int region) { regions_[region] = {}; }

  /// From the top down, and from left to right.
  const std::vector<Run>& runs() const { return runs_; }
  const std::vector<Region>& regions() const { return regions_; }
  /// Of all regions.
  int area() const;

 private:
  void addRuns(const BitMask& mask, int y);
  int rootOf(int run);

  std::vector<Run> runs_;
  std::vector<Region> regions_;
};

}  // namespace spot::background
