// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"
#include "cascade/scanner.h"

namespace spot::cascade {

/// Hits of much the same place and size, taken as one object.
struct Group {
  Box box;            ///< Their mean, clipped to the picture.
  int neighbors = 0;  ///< How many they are.
  float margin = 0;   ///< The best of theirs.

  bool operator==(const Group&) const = default;
};

/// OpenCV's grouping: keeps each cluster of more than `minNeighbors` hits, unless it lies within a
/// stronger one. With `minNeighbors` of 0 every hit is a group. Only a hit's box and margin are
/// read. Groups come in the order of their first hits.
std::vector<Group> groupHits(std::span<const Hit> hits, int minNeighbors, Size picture);

}  // namespace spot::cascade
