// SPDX-License-Identifier: LGPL-2.1-or-later
// A cascade as the kernels run it: every tree is a list of tests, each of which adds a gain to the
// stage's sum, and every corner is an offset from the window's own.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cascade/bounds.h"
#include "cascade/model.h"
#include "cascade/pieces.h"

namespace spot::cascade {

/// Where the integrals of a vector of windows lie.
enum Layout {
  kBatch,  ///< Transposed patches. Offsets are for vectors of kBatchUnit lanes.
  kTileAtStep1,
  kTileAtStep2,
};
inline constexpr int kLayouts = 3;
inline constexpr int kBatchUnit = 8;

/// An exact gain is fixed point in two words. The coarse one decides all but the closest sums.
enum Precision { kCoarse, kFine };

/// A split of a tree, or a piece of its feature.
struct Node {
  static constexpr int kSlots = 2 * kDeepestTree + 1;

  std::array<std::int32_t, 9> at{};
  /// Haar: the shape's factor, as a WordPair. LBP: the index of its codes.
  std::uint32_t factor = 0;
  std::uint16_t parts = 0;  ///< How many pieces or strips follow.
  Shape shape = Shape::TwoBoxes;
  bool endsTerm = false;
  /// In a tree, a slot holds the windows that take a branch; slot 0 holds all. This one leads here.
  std::uint8_t entry = 0;
  /// The slots of its left and right branches, or 0 for a leaf.
  std::array<std::uint8_t, 2> exits{};
  SplitBounds bounds{};
  float threshold = 0;
  float weight = 0;                    ///< As Piece::weight.
  std::array<std::int32_t, 2> gain{};  ///< For going left, by Precision.
};

struct StageCode {
  int begin = 0;  ///< Its nodes.
  int end = 0;
  bool general = false;  ///< It has trees or strips.
  int cost = 0;          ///< The vectors that it loads.
  StageBounds bounds{};
  /// A window passes if coarse + ((fine + rest) >> fineBits) >= need. That carry is at most
  /// `mostCarry`.
  std::int32_t need = 0;
  std::int32_t rest = 0;
  int fineBits = 0;
  std::int32_t mostCarry = 0;
  float unit = 0;  ///< The value of 1 in a coarse sum.
};

struct Program {
  FeatureType type = FeatureType::Haar;
  Size window;
  bool tilted = false;
  /// The corners of one window. Its patch is these, row by row, and then the tilted ones.
  Size corners;
  std::vector<StageCode> stages;
  /// The first stages, at least one, are screened by their bounds. No others run in a tile.
  int screenedStages = 0;
  std::array<std::vector<Node>, kLayouts> nodes;
  /// LBP: a bit for each code that goes left. Here a code has a 1 for a darker cell, not OpenCV's
  /// 0.
  std::vector<std::array<std::uint8_t, 32>> codes;

  int planes() const { return tilted ? 2 : 1; }
  int patchLength() const { return corners.width * corners.height * planes(); }
  std::span<const Node> nodesOf(const StageCode& stage, Layout layout) const {
    return {nodes[layout].data() + stage.begin, nodes[layout].data() + stage.end};
  }
};

/// Throws Error if the model is too large to run.
Program compile(const Model& model);

}  // namespace spot::cascade
