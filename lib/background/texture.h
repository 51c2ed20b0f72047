// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "image/plane.h"

namespace spot::background {

/// A cell at this level or above is burnt out, and tells nothing.
inline constexpr float kBurntLevel = 248;

/// The detail in a square block of a thumbnail's cells. It is linear in the picture, so a blend of
/// two pictures has the blend of their textures.
struct Texture {
  static constexpr int kSide = 4;
  static constexpr int kCells = kSide * kSide;
  /// Of a gradient, to one level. 32 products of two gradients, each at most 510 levels, fit an
  /// int.
  static constexpr int kUnits = 8;

  /// Each cell's gradient in x, then in y, less the block's mean, which is mostly shading.
  std::array<std::int16_t, size_t{2} * kCells> gradients{};
  float energy = 0;  ///< The dot product with itself.
  float level = 0;   ///< The mean.
  /// From the level of the block to the left, and of that above. Zero at the edge of the picture.
  std::array<float, 2> steps{};
  bool inBar = false;
  bool burnt = false;  ///< In any cell.

  bool usable() const { return !inBar && !burnt; }
};

/// In levels squared.
template <size_t kCount>
float dot(std::span<const std::int16_t, kCount> a, std::span<const std::int16_t, kCount> b) {
  return float(std::inner_product(a.begin(), a.end(), b.begin(), 0)) /
         (Texture::kUnits * Texture::kUnits);
}

inline float dot(const Texture& a, const Texture& b) {
  return dot(std::span(a.gradients), std::span(b.gradients));
}

inline constexpr float kNoiseEnergy = 16;
inline constexpr float kTexturedEnergy = 4 * kNoiseEnergy;

/// The share of the textured blocks, but a few on a blank backdrop do not stand for all.
inline float shareOf(int blocks, int textured, size_t all) {
  return float(blocks) / std::max(float(textured), float(all) / 3);
}

using Textures = std::vector<Texture>;

/// Tiles thumbnails with blocks.
class TextureGrid {
 public:
  /// `content` is what lies inside the thumbnail's black bars.
  void measure(Plane<const float> thumbnail, const Box& content);
  const Textures& textures() const { return textures_; }

 private:
  Image<std::int16_t> levels_;  ///< In Texture::kUnits.
  Textures textures_;
};

}  // namespace spot::background
