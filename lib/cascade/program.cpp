// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/program.h"

#include <bit>
#include <cmath>

#include "base/error.h"
#include "cascade/tile.h"

namespace spot::cascade {
namespace {

/// Thirty times as many as in the largest cascade of OpenCV.
constexpr size_t kMostNodes = 1 << 18;
/// Stages are screened until they have loaded each corner of a window this often. The few windows
/// that pass them all run them again exactly, at a cost like that of moving to a batch.
constexpr int kScreenedLoads = 8;

int loadsOf(Shape shape) {
  constexpr std::array kLoads{6, 8, 9, 16, 16, 0, 0};
  return kLoads[size_t(shape)];
}

class Compiler {
 public:
  explicit Compiler(const Model& model) : model_(model) {
    program_.type = model.type;
    program_.window = model.window;
    program_.tilted = std::ranges::any_of(model.features, &Feature::tilted);
    // See mirror() for the second column.
    program_.corners = {model.window.width + 1 + program_.tilted, model.window.height + 1};
    size_t splits = 0;
    for (const Stage& stage : model.stages)
      for (const Tree& tree : stage.trees)
        splits += tree.splits.size();
    program_.nodes[kBatch].reserve(std::min(splits + splits / 4, kMostNodes));
    for (const Stage& stage : model.stages)
      addStage(stage);
  }

  Program take() { return std::move(program_); }

 private:
  bool screened() const { return std::ssize(program_.stages) < program_.screenedStages; }

  int offsetOf(Corner corner, bool tilted, int layout) const {
    if (layout != kBatch)
      return Tile::offsetOf(corner.x, corner.y, layout == kTileAtStep1 ? 1 : 2) +
             (tilted ? Tile::kTilted : 0);
    const Size corners = program_.corners;
    return (((tilted ? corners.height : 0) + corner.y) * corners.width + corner.x) * kBatchUnit;
  }

  void addNode(Node node, const std::array<Corner, 9>& corners = {}, bool tilted = false) {
    if (program_.nodes[kBatch].size() == kMostNodes)
      throw Error(Error::Kind::File, "its features come to more than " +
                                         std::to_string(kMostNodes) +
                                         " sums; train it with a smaller window or fewer stages");
    for (int layout = 0; layout < (screened() ? kLayouts : 1); ++layout) {
      for (size_t i = 0; i < corners.size(); ++i)
        node.at[i] = offsetOf(corners[i], tilted, layout);
      program_.nodes[layout].push_back(node);
    }
    code_.cost += loadsOf(node.shape);
    code_.general |= node.entry != 0 || node.shape == Shape::Strips;
  }

  void addHaar(Node node, const Feature& feature) {
    const std::vector<Piece> pieces = cutIntoPieces(feature);
    const ScaledComparison comparison(pieces, node.threshold, model_.window);
    comparison.setSlopesAndBiases(node.bounds);
    if (!comparison.plain()) {
      node.shape = Shape::Pieces;
      node.parts = std::uint16_t(pieces.size());
      addNode(node);
    }
    for (const Piece& piece : pieces) {
      node.shape = piece.shape;
      node.factor = twice(piece.factor);
      node.weight = piece.weight;
      node.endsTerm = piece.endsTerm;
      node.bounds.weight = comparison.weightOf(piece);
      addNode(node, piece.corners, feature.tilted);
    }
  }

  void addLbp(Node node, const Box& cell, const std::bitset<256>& codes) {
    node.factor = std::uint32_t(program_.codes.size());
    auto& bytes = program_.codes.emplace_back();
    for (size_t code = 0; code < codes.size(); ++code)
      bytes[code / 8] |= codes[code ^ 0xFF] << code % 8;

    std::array<Corner, 9> grid{};
    for (int i = 0; i < 4; ++i) {
      grid[i] = {cell.x + i * cell.width, 0};
      grid[4 + i] = {0, cell.y + i * cell.height};
    }
    if (cell.area() * 255 > UINT16_MAX) {
      const int rows = kPixelsInPiece / cell.width;
      node.shape = Shape::Strips;
      node.parts = std::uint16_t((cell.height + rows - 1) / rows);
      addNode(node);
      node.shape = Shape::Cells;
      // A strip of each cell: e to g are the tops of its three rows, and h is its height.
      for (int top = 0; top < cell.height; top += rows) {
        for (int i = 0; i < 3; ++i)
          grid[4 + i].y = cell.y + i * cell.height + top;
        grid[7].y = std::min(rows, cell.height - top);
        addNode(node, grid);
      }
      return;
    }
    node.shape = cell.area() <= kPixelsInPiece ? Shape::SmallCells : Shape::Cells;
    addNode(node, grid);
  }

  std::int64_t fixed(float value) const { return std::llrint(std::ldexp(double(value), bits_)); }

  std::int64_t rightmostLeaf(const Tree& tree, int branch) const {
    return fixed(tree.outermostLeaf(branch, kRight));
  }

  /// A tree's value is its rightmost leaf, plus a gain at each split where the window turns left.
  void addSplit(const RoundedLeaves& leaves, const Tree& tree, int index, int depth,
                std::uint8_t entry) {
    const Split& split = tree.splits[index];
    const std::int64_t gain =
        rightmostLeaf(tree, split.next[kLeft]) - rightmostLeaf(tree, split.next[kRight]);
    Node node{
        .entry = entry, .bounds = leaves.splitBounds(tree, split), .threshold = split.threshold};
    node.gain = {std::int32_t(gain >> code_.fineBits),
                 std::int32_t(gain & ((1 << code_.fineBits) - 1))};
    for (int side = 0; side < 2; ++side)
      node.exits[side] = split.next[side] > 0 ? 2 * depth + 1 + side : 0;

    const Feature& feature = model_.features[split.feature];
    if (model_.type == FeatureType::Haar)
      addHaar(node, feature);
    else
      addLbp(node, feature.boxes.front().box, split.codes);
    for (int side = 0; side < 2; ++side)
      if (split.next[side] > 0)
        addSplit(leaves, tree, split.next[side], depth + 1, node.exits[side]);
  }

  /// OpenCV adds floats in a double, which does not round. Two words are as exact for any leaf
  /// above a millionth of the stage's total, and their sum does not depend on its order.
  void addStage(const Stage& stage) {
    program_.screenedStages += loads_ <= kScreenedLoads * program_.patchLength();
    const RoundedLeaves leaves(stage);
    const float threshold = stage.threshold - kLeniency;
    code_ = {.begin = int(program_.nodes[kBatch].size()), .bounds = leaves.stageBounds(threshold)};
    for (const Tree& tree : stage.trees)
      code_.mostCarry += int(tree.splits.size());
    const double total = stage.largestSum();
    const int coarseBits = 27 - std::ilogb(total);
    code_.fineBits = 30 - int(std::bit_width(unsigned(code_.mostCarry)));
    code_.unit = std::ldexp(1.F, -coarseBits);
    bits_ = coarseBits + code_.fineBits;

    std::int64_t need = fixed(std::clamp(threshold, float(-2 * total), float(2 * total)));
    for (const Tree* tree : inOrderOfShape(stage)) {
      need -= rightmostLeaf(*tree, tree->splits.front().next[kRight]);
      addSplit(leaves, *tree, 0, 0, 0);
    }
    code_.need = std::int32_t(-(-need >> code_.fineBits));
    code_.rest = std::int32_t(-need & ((1 << code_.fineBits) - 1));
    code_.end = int(program_.nodes[kBatch].size());
    loads_ += code_.cost;
    program_.stages.push_back(code_);
  }

  /// So that the kernel's branch on the shape is easy to predict.
  std::vector<const Tree*> inOrderOfShape(const Stage& stage) const {
    std::vector<const Tree*> trees;
    trees.reserve(stage.trees.size());
    for (const Tree& tree : stage.trees)
      trees.push_back(&tree);
    std::ranges::stable_sort(trees, {}, [&](const Tree* tree) {
      const auto& boxes = model_.features[tree->splits.front().feature].boxes;
      return std::pair(boxes.size(), boxes.back().weight);
    });
    return trees;
  }

  const Model& model_;
  Program program_;
  StageCode code_;
  int loads_ = 0;  ///< By the stages so far.
  int bits_ = 0;   ///< The fraction bits of both words together.
};

}  // namespace

Program compile(const Model& model) { return Compiler(model).take(); }

}  // namespace spot::cascade
