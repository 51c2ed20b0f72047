// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/geometry.h"
#include "image/mapping.h"

namespace spot::search {

/// The part of a picture in which an object's centre may lie.
class SearchArea {
 public:
  SearchArea() = default;
  /// All of `include`, or the whole picture if it is empty, less `exclude`.
  SearchArea(Size picture, std::span<const Box> include, std::span<const Box> exclude);

  /// The area, as boxes that do not overlap.
  const std::vector<Box>& pieces() const { return pieces_; }
  bool contains(PointF point) const;

 private:
  std::vector<Box> pieces_;
};

/// An element's `include` and `exclude`, in frame coordinates.
struct AreaLimit {
  /// The most boxes that either list may have.
  static constexpr size_t kMostBoxes = 256;

  std::vector<BoxF> include{};  ///< Empty is the whole frame.
  std::vector<BoxF> exclude{};

  /// Throws Error.
  static AreaLimit parse(std::string_view include, std::string_view exclude);

  bool empty() const { return include.empty() && exclude.empty(); }
  /// Throws Error if all of `include` is outside the frame.
  SearchArea in(const Mapping& mapping) const;

  bool operator==(const AreaLimit&) const = default;
};

}  // namespace spot::search
