// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/bit_mask.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace spot::background {
namespace {

using Word = BitMask::Word;

static_assert(std::endian::native == std::endian::little, "The kernels read words as bytes");

Word leftNeighbors(const Word* word) { return word[0] << 1 | word[-1] >> 63; }
Word rightNeighbors(const Word* word) { return word[0] >> 1 | word[1] << 63; }

/// 64 sums of three bits each.
struct Sum {
  Word ones;
  Word twos;
};

Sum add(Word a, Word b, Word c) { return {a ^ b ^ c, (a & b) | (c & (a ^ b))}; }
Sum addRow(const Word* word) { return add(leftNeighbors(word), *word, rightNeighbors(word)); }

Word fiveOfNine(const Word* above, const Word* here, const Word* below) {
  const Sum a = addRow(above);
  const Sum b = addRow(here);
  const Sum c = addRow(below);
  const Sum low = add(a.ones, b.ones, c.ones);
  const Sum high = add(a.twos, b.twos, c.twos);
  // The count is low.ones + 2 * (low.twos + high.ones) + 4 * high.twos.
  return (high.twos & (low.ones | low.twos | high.ones)) | (low.ones & low.twos & high.ones);
}

Word anyOfNine(const Word* above, const Word* here, const Word* below) {
  const Word columns[] = {above[-1] | here[-1] | below[-1], above[0] | here[0] | below[0],
                          above[1] | here[1] | below[1]};
  return leftNeighbors(columns + 1) | columns[1] | rightNeighbors(columns + 1);
}

}  // namespace

void BitMask::resize(Size size) {
  if (size == size_)
    return;
  size_ = size;
  // A kernel may load one vector past the last row.
  constexpr int kSpareWords = 8;
  words_.assign(offsetOf(size.height + 1) + kSpareWords, 0);
}

void BitMask::clear() { std::ranges::fill(words_, 0); }

bool BitMask::empty() const {
  return std::reduce(words_.begin(), words_.end(), Word{0}, std::bit_or()) == 0;
}

void BitMask::fill(int y, int left, int right, bool value) {
  while (left < right) {
    const int count = std::min(right - left, kWordBits - left % kWordBits);
    const Word bits = ~Word{0} >> (kWordBits - count) << left % kWordBits;
    Word& word = row(y)[left / kWordBits];
    word = value ? word | bits : word & ~bits;
    left += count;
  }
}

template <typename Rule>
void BitMask::filterInto(BitMask& out, Rule rule) const {
  const int words = wordsInRow();
  const Word insideLast = ~Word{0} >> (words * kWordBits - size_.width);
  for (int y = 0; y < size_.height; ++y) {
    const Word* above = row(y - 1);
    const Word* here = row(y);
    const Word* below = row(y + 1);
    Word* __restrict result = out.row(y);
    for (int i = 0; i < words; ++i)
      result[i] = rule(above + i, here + i, below + i);
    result[words - 1] &= insideLast;
  }
}

void BitMask::clean(BitMask& scratch) {
  if (empty())
    return;
  scratch.resize(size_);
  const auto median = [](auto... rows) { return fiveOfNine(rows...); };
  const auto grow = [](auto... rows) { return anyOfNine(rows...); };
  const auto growAndInvert = [](auto... rows) { return ~anyOfNine(rows...); };
  // Two 3x3 steps make a 5x5 one, and to shrink a mask is to grow its inverse.
  filterInto(scratch, median);
  if (!scratch.empty()) {
    scratch.filterInto(*this, grow);
    filterInto(scratch, growAndInvert);
    scratch.filterInto(*this, grow);
    filterInto(scratch, growAndInvert);
  }
  std::swap(words_, scratch.words_);
}

}  // namespace spot::background
