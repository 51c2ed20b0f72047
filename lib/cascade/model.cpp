// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/model.h"

#include <algorithm>
#include <cmath>

namespace spot::cascade {
namespace {

Box mirroredBox(const Box& box, const Model& model, bool tilted) {
  const int width = model.window.width;
  if (model.type == FeatureType::Lbp)
    return {width - box.x - 3 * box.width, box.y, box.width, box.height};
  // A tilted box's top pixel is the one to the left of its corner, so its mirror image can have a
  // corner one column past the window, though never a pixel.
  if (tilted)
    return {width - box.x + 1, box.y, box.height, box.width};
  return {width - box.right(), box.y, box.width, box.height};
}

std::bitset<256> mirroredCodes(const std::bitset<256>& codes) {
  // Bit 0 is the left cell, and the bits run anticlockwise from there to the right cell at bit 4.
  std::bitset<256> result;
  for (unsigned code = 0; code < codes.size(); ++code) {
    unsigned image = 0;
    for (unsigned bit = 0; bit < 8; ++bit)
      image |= (code >> bit & 1) << (12 - bit) % 8;
    result[image] = codes[code];
  }
  return result;
}

}  // namespace

float Tree::outermostLeaf(int branch, Side side) const {
  while (branch > 0)
    branch = splits[branch].next[side];
  return leaves[-branch];
}

double Stage::largestSum() const {
  double total = kLeniency;
  for (const Tree& tree : trees)
    total += std::abs(std::ranges::max(tree.leaves, {}, [](float v) { return std::abs(v); }));
  return total;
}

Model mirror(Model model) {
  for (Feature& feature : model.features)
    for (WeightedBox& part : feature.boxes)
      part.box = mirroredBox(part.box, model, feature.tilted);
  if (model.type == FeatureType::Lbp)
    for (Stage& stage : model.stages)
      for (Tree& tree : stage.trees)
        for (Split& split : tree.splits)
          split.codes = mirroredCodes(split.codes);
  return model;
}

}  // namespace spot::cascade
