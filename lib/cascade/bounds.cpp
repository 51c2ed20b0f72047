// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/bounds.h"

#include <algorithm>
#include <cmath>

namespace spot::cascade {
namespace {

/// Of a stage's sum. Its threshold and twice its rounding error are each as large at most.
constexpr double kLargestSum = 8000;
/// Leaves room for kDeviationError.
constexpr double kSteepestSlope = 32000;
/// With less weight than this, OpenCV's floats may underflow.
constexpr double kLeastWeight = 1e-12;

}  // namespace

RoundedLeaves::RoundedLeaves(const Stage& stage)
    : stage_(stage), scale_(kLargestSum / stage.largestSum()) {}

int RoundedLeaves::rounded(float leaf) const { return int(std::lrint(leaf * scale_)); }

StageBounds RoundedLeaves::stageBounds(float threshold) const {
  int leftmost = 0;
  double error = 0;
  for (const Tree& tree : stage_.trees) {
    leftmost += rounded(tree.outermostLeaf(tree.splits.front().next[kLeft], kLeft));
    double worst = 0;
    for (const float leaf : tree.leaves)
      worst = std::max(worst, std::abs(rounded(leaf) - leaf * scale_));
    error += worst;
  }
  const double need = std::clamp(threshold * scale_, -kLargestSum - 1, kLargestSum + 1);
  const int leastToPass = int(std::floor(need - error));
  return {std::int16_t(leftmost - leastToPass),
          std::int16_t(int(std::ceil(need + error)) - leastToPass)};
}

std::pair<int, int> RoundedLeaves::extremesUnder(const Tree& tree, const Split& split) const {
  int least = INT16_MAX;
  int most = INT16_MIN;
  for (const int branch : split.next) {
    const int leaf = rounded(tree.outermostLeaf(branch, kLeft));
    const auto [low, high] =
        branch > 0 ? extremesUnder(tree, tree.splits[branch]) : std::pair(leaf, leaf);
    least = std::min(least, low);
    most = std::max(most, high);
  }
  return {least, most};
}

SplitBounds RoundedLeaves::splitBounds(const Tree& tree, const Split& split) const {
  const int gain = rounded(tree.outermostLeaf(split.next[kRight], kLeft)) -
                   rounded(tree.outermostLeaf(split.next[kLeft], kLeft));
  const auto [least, most] = extremesUnder(tree, split);
  return {.gain = twice(gain), .range = twice(most - least)};
}

ScaledComparison::ScaledComparison(std::span<const Piece> pieces, float threshold, Size window)
    : slope_(double(threshold) * double(normalizedPart(window).area()) * 65536 / kDeviationScale),
      pieces_(int(pieces.size())) {
  if (pieces_ == 1 && pieces.front().weight == 1 && std::abs(slope_) <= kSteepestSlope)
    return;
  double heaviest = 0;
  double total = 0;
  for (const Piece& piece : pieces) {
    heaviest = std::max(heaviest, double(std::abs(piece.weight)));
    total += std::abs(piece.weight);
  }
  // The sum must fit a word with its bias and errors, and so must each weight and the slope. At a
  // scale of 0 every window may go either way.
  const double room = (INT16_MAX - 3.0 * pieces_) / INT16_MAX;
  scale_ = heaviest < kLeastWeight ? 0 : std::min(room / total, 0.49 / heaviest);
  if (std::abs(slope_) * scale_ > kSteepestSlope)
    scale_ = kSteepestSlope / std::abs(slope_);
  slope_ *= scale_;
  plain_ = false;
}

void ScaledComparison::setSlopesAndBiases(SplitBounds& bounds) const {
  const double error = std::abs(slope_) * kDeviationError;
  // A weighted piece is out by under a quarter for its rounded weight, and is then rounded down.
  const int overshoot = plain_ ? 0 : pieces_ / 4 + 1;
  const int undershoot = plain_ ? 0 : pieces_ + overshoot;
  const size_t eager = std::int16_t(bounds.gain) > 0 ? 0 : 1;
  bounds.slopes[eager] = twice(int(std::ceil(slope_ - error)) - 1);
  bounds.biases[eager] = std::int16_t(undershoot);
  bounds.slopes[1 - eager] = twice(int(std::ceil(slope_ + error)));
  bounds.biases[1 - eager] = std::int16_t(-overshoot);
}

std::int16_t ScaledComparison::weightOf(const Piece& piece) const {
  return plain_ ? std::int16_t(0) : std::int16_t(std::lrint(piece.weight * scale_ * 65536));
}

}  // namespace spot::cascade
