// SPDX-License-Identifier: LGPL-2.1-or-later
// The constants of the screen, which runs a stage in 16 bits. Each is rounded outwards, so a window
// that fails the screen would fail in OpenCV's arithmetic too.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "cascade/model.h"
#include "cascade/pieces.h"

namespace spot::cascade {

/// The screen has a window's standard deviation in this many parts of a grey level...
inline constexpr int kDeviationScale = 256;
/// ...and to within this share of it...
inline constexpr double kDeviationError = 1.0 / 400;
/// ...if it is at least this. Fainter windows are always flat.
inline constexpr float kFaintestDeviation = 2;

/// A word in both halves of 32 bits, which is cheaper to broadcast than one word.
using WordPair = std::uint32_t;

constexpr WordPair twice(int word) { return std::uint16_t(word) * 0x10001U; }

/// A Haar split's window goes right if value + bias > (slope * deviation) >> 16. Of the two slopes
/// and biases, one sends right all that go right in OpenCV, and the other none that do not. The
/// first is the one that errs towards the larger sum.
struct SplitBounds {
  std::array<WordPair, 2> slopes{};
  WordPair gain = 0;                     ///< For going right.
  WordPair range = 0;                    ///< From the least to the greatest leaf under the split.
  std::array<std::int16_t, 2> biases{};  ///< 0 for a feature of one plain piece.
  std::int16_t weight = 0;               ///< Of a piece in its feature's value, in 1/65536.
};

/// A window's gains are added to `start`. It fails if that comes to less than 0, and passes if to
/// more than `roundingError`.
struct StageBounds {
  std::int16_t start = 0;
  std::int16_t roundingError = 0;
};

/// Rounds the leaves of a stage to words, such that no sum of them overflows.
class RoundedLeaves {
 public:
  explicit RoundedLeaves(const Stage& stage);

  /// For a stage that passes sums of at least `threshold`.
  StageBounds stageBounds(float threshold) const;
  /// The gain and range. A tree's value is its leftmost leaf, plus a gain at each split where the
  /// window turns right.
  SplitBounds splitBounds(const Tree& tree, const Split& split) const;

 private:
  int rounded(float leaf) const;
  std::pair<int, int> extremesUnder(const Tree& tree, const Split& split) const;

  const Stage& stage_;
  double scale_;
};

/// The comparison of a Haar feature with a threshold, scaled to fit words.
class ScaledComparison {
 public:
  ScaledComparison(std::span<const Piece> pieces, float threshold, Size window);

  /// Whether the value is the only piece as it is, with no weight or bias.
  bool plain() const { return plain_; }
  /// For `bounds` that have their gain.
  void setSlopesAndBiases(SplitBounds& bounds) const;
  std::int16_t weightOf(const Piece& piece) const;

 private:
  double slope_;
  double scale_ = 1;
  int pieces_;
  bool plain_ = true;
};

}  // namespace spot::cascade
