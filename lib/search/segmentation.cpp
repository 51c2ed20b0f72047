// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/segmentation.h"

#include <algorithm>

namespace spot::search {
namespace {

/// A block of this many windows is not split. A detector takes a row of windows at a time, so
/// narrower blocks would save it little.
constexpr Size kSmallestBlock{16, 4};

class Splitter {
 public:
  Splitter(const Grid& grid, const background::Motion& motion, std::vector<Box>& areas)
      : grid_(grid),
        integral_(motion.integral),
        smallest_{kSmallestBlock.width * grid.step, kSmallestBlock.height * grid.step},
        areas_(areas) {}

  /// Returns whether the whole block was appended, as one rectangle.
  bool split(const Box& block) {
    if (!changed(block, block.y, block.bottom() - 1))
      return false;
    const bool wide = block.width > smallest_.width;
    const bool tall = block.height > smallest_.height;
    // A change that both the first and the last row touch is touched by every row between.
    if (wide || (tall && !changed(block, block.bottom() - 1, block.y))) {
      Box one = block;
      Box other = block;
      if (wide && (!tall || block.width > block.height)) {
        one.width = half(block.width, smallest_.width);
        other = Box::between(one.right(), block.y, block.right(), block.bottom());
      } else {
        one.height = half(block.height, smallest_.height);
        other = Box::between(block.x, one.bottom(), block.right(), block.bottom());
      }
      const bool allOfOne = split(one);
      if (!split(other) || !allOfOne)
        return false;
      areas_.resize(areas_.size() - 2);
    }
    areas_.push_back(block);
    return true;
  }

 private:
  static int half(int length, int unit) { return (length + unit - 1) / unit / 2 * unit; }

  /// Whether anything changed under the block's columns, between the top of the windows of one row
  /// and the bottom of those of another. A detector may round where this truncates, so the far
  /// edges get a pixel more.
  bool changed(const Box& block, int topRow, int bottomRow) const {
    const auto edge = [&](int position, int beyond, int edges) {
      return std::min(
          (int(float(position) * grid_.scale) + beyond) / background::Motion::kBlockSide,
          edges - 1);
    };
    const int left = edge(block.x, 0, integral_.width);
    const int right = edge(block.right() - 1, grid_.object.width + background::Motion::kBlockSide,
                           integral_.width);
    const int top = edge(topRow, 0, integral_.height);
    const int bottom =
        edge(bottomRow, grid_.object.height + background::Motion::kBlockSide, integral_.height);
    return top < bottom && integral_.at(right, bottom) + integral_.at(left, top) !=
                               integral_.at(left, bottom) + integral_.at(right, top);
  }

  const Grid& grid_;
  Plane<const std::uint32_t> integral_;
  Size smallest_;
  std::vector<Box>& areas_;
};

}  // namespace

void appendChangedAreas(const Grid& grid, const Box& positions, const background::Motion& motion,
                        std::vector<Box>& areas) {
  if (!positions.empty())
    Splitter(grid, motion, areas).split(positions);
}

}  // namespace spot::search
