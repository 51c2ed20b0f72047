// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace spot::search {

/// The part of a picture in which an object's centre may lie.
class SearchArea {
 public:
  /// The most boxes that either list may have.
  static constexpr int kMostBoxes = 256;

  SearchArea() = default;
  /// All of `include`, or the whole picture if it is empty, less `exclude`.
  SearchArea(Size picture, std::span<const Box> include, std::span<const Box> exclude);

  /// The area, as boxes that do not overlap.
  const std::vector<Box>& pieces() const { return pieces_; }
  bool contains(PointF point) const;

 private:
  std::vector<Box> pieces_;
};

}  // namespace spot::search
