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

/// An element's `include` and `exclude`. They are in the pixels of the first frame that they meet,
/// and are scaled for frames of another size.
struct AreaLimit {
  /// The most boxes that either list may have.
  static constexpr size_t kMostBoxes = 256;

  std::vector<BoxF> include{};  ///< Empty is the whole frame.
  std::vector<BoxF> exclude{};
  Size firstFrame{};

  /// The same boxes keep their first frame. Throws Error, and then changes nothing.
  void set(std::string_view includeText, std::string_view excludeText);
  /// Throws Error if this is the first frame, and all of `include` is outside it.
  void meet(Size frame);

  bool empty() const { return include.empty() && exclude.empty(); }
  /// Meets the mapping's frame.
  SearchArea in(const Mapping& mapping);

  bool operator==(const AreaLimit&) const = default;
};

}  // namespace spot::search
