// SPDX-License-Identifier: LGPL-2.1-or-later
// A cascade as its file states it.
#pragma once

#include <array>
#include <bitset>
#include <string_view>
#include <vector>

#include "base/geometry.h"

namespace spot::cascade {

/// OpenCV's 32-bit sums of squares overflow in a larger window.
inline constexpr int kLongestWindowSide = 256;
inline constexpr int kDeepestTree = 32;
inline constexpr int kMostStages = 1024;
/// OpenCV lowers every stage's threshold by this.
inline constexpr float kLeniency = 1e-5F;

/// The part of a window by whose area and standard deviation Haar features are divided.
constexpr Box normalizedPart(Size window) { return {1, 1, window.width - 2, window.height - 2}; }

struct WeightedBox {
  Box box;
  float weight = 0;
};

struct Feature {
  /// Haar: up to three. LBP: one, the top left cell of three by three.
  std::vector<WeightedBox> boxes;
  /// Turned by 45 degrees about its top corner: the width runs down to the right, and the height
  /// down to the left.
  bool tilted = false;
};

enum Side { kLeft, kRight };

/// A fork in a tree.
struct Split {
  int feature = 0;
  float threshold = 0;     ///< Haar: a smaller value goes left.
  std::bitset<256> codes;  ///< LBP: those that go left.
  /// By Side: above 0 the index of a later split, else the negated index of a leaf.
  std::array<int, 2> next{};
};

struct Tree {
  std::vector<Split> splits;
  std::vector<float> leaves;

  /// The leaf that a window reaches from `branch`, a Split::next, if it always goes to one side.
  float outermostLeaf(int branch, Side side) const;
};

struct Stage {
  float threshold = 0;
  std::vector<Tree> trees;

  /// Above 0, and above the magnitude of any sum of its trees.
  double largestSum() const;
};

enum class FeatureType { Haar, Lbp };

struct Model {
  FeatureType type = FeatureType::Haar;
  Size window;
  std::vector<Feature> features;
  std::vector<Stage> stages;
};

/// Reads either of OpenCV's XML formats. Throws Error unless the result is safe to run.
Model readModel(std::string_view xml);

Model mirror(Model model);

}  // namespace spot::cascade
