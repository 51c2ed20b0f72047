// SPDX-License-Identifier: LGPL-2.1-or-later
// At which scales a network sees a picture, and which crops of them hold a frame's regions.
#pragma once

#include <span>
#include <vector>

#include "base/grid.h"
#include "network_detector/network.h"
#include "search/detector.h"

namespace spot::network_detector {

/// The picture as one input of the network. Crops are in its pixels, and lie on multiples of the
/// largest stride.
class Level {
 public:
  Level(Size picture, float scale, int context);

  const Grid& grid() const { return grid_; }
  BoxF toPicture(const Box& crop) const { return rescaled(toFloat(crop), input_, picture_); }
  /// How many of the grid's windows a crop amounts to.
  static std::int64_t windowsIn(const Box& crop);

  /// Crops that do not overlap, and show the `regions` of the grid and the boxes that are `due`,
  /// with their context. They also show the whole of each of the `known` boxes that they touch.
  std::vector<Box> crops(std::span<const Box> regions, std::span<const BoxF> due = {},
                         std::span<const BoxF> known = {}) const;

  /// The smallest of the crops of `regions`, up to an input of `budget` pixels in all.
  std::vector<Box> smallestCrops(std::span<const Box> regions, double budget) const;

  /// Whether `box` reaches an edge of the crop that is not the picture's, so that it may show only
  /// a part of its object.
  bool cutOff(const BoxF& box, const Box& crop) const;

 private:
  Box cropAround(const BoxF& area, int margin) const;

  Size picture_;
  Size input_;
  int context_;
  Grid grid_;
};

/// The finest first.
std::vector<Level> levelsFor(const Traits& traits, Size picture, search::SizeRange sizes);

/// The side of the smallest face that a thorough search looks for, where `least` was asked for.
int leastThoroughSize(int least);
/// The first is for the smallest faces. The second is cheap enough for every frame.
std::vector<Level> thoroughLevelsFor(const Traits& traits, Size picture, search::SizeRange sizes);

}  // namespace spot::network_detector
