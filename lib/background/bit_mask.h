// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace spot::background {

/// One bit a pixel, the leftmost in the lowest bit, so that a byte is one row of an 8x8 block.
/// Bits past the width are zero. So are a word on each side of a row, and the rows just above and
/// below the mask, which gives every word its neighbours.
class BitMask {
 public:
  using Word = std::uint64_t;
  static constexpr int kWordBits = 64;

  /// Clears the mask if its size changes.
  void resize(Size size);
  void clear();

  Size size() const { return size_; }
  /// No pixel is set.
  bool empty() const;
  int wordsInRow() const { return (size_.width + kWordBits - 1) / kWordBits; }
  Word* row(int y) { return words_.data() + offsetOf(y); }
  const Word* row(int y) const { return words_.data() + offsetOf(y); }
  bool at(int x, int y) const { return ((row(y)[x / kWordBits] >> (x % kWordBits)) & 1) != 0; }
  /// Sets the pixels from `left` up to, but not including, `right`.
  void fill(int y, int left, int right, bool value);

  /// Removes specks and fills gaps: a 3x3 median, then a 5x5 closing.
  void clean(BitMask& scratch);

 private:
  std::ptrdiff_t offsetOf(int y) const { return std::ptrdiff_t(y + 1) * (wordsInRow() + 1) + 1; }
  template <typename Rule>
  void filterInto(BitMask& out, Rule rule) const;

  Size size_;
  std::vector<Word> words_;
};

}  // namespace spot::background
