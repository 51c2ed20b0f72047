// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/texture.h"

#include <cstring>

namespace spot::background {
namespace {

constexpr int kSide = Texture::kSide;
constexpr int kCells = Texture::kCells;
using Cells = std::array<std::int16_t, kCells>;

Cells cellsAt(Plane<const std::int16_t> levels, int x, int y) {
  Cells cells;
  for (int row = 0; row < kSide; ++row)
    std::memcpy(&cells[row * kSide], levels.row(y + row) + x, kSide * sizeof(std::int16_t));
  return cells;
}

// Unrolled, these short loops would not be vectorised.

int sumOf(const Cells& cells) {
  int sum = 0;
#pragma GCC unroll 1
  for (const int cell : cells)
    sum += cell;
  return sum;
}

bool anyBurnt(const Cells& cells) {
  std::int16_t brightest = 0;
#pragma GCC unroll 1
  for (const std::int16_t cell : cells)
    brightest = std::max(brightest, cell);
  return brightest >= int(kBurntLevel) * Texture::kUnits;
}

void storeGradients(Cells after, const Cells& before, std::int16_t* gradients) {
#pragma GCC unroll 1
  for (int i = 0; i < kCells; ++i)
    after[i] = std::int16_t(after[i] - before[i]);
  const int mean = sumOf(after) / kCells;
#pragma GCC unroll 1
  for (int i = 0; i < kCells; ++i)
    gradients[i] = std::int16_t(after[i] - mean);
}

}  // namespace

void TextureGrid::measure(Plane<const float> thumbnail, const Box& content) {
  levels_.resize(thumbnail.size());
  for (int y = 0; y < thumbnail.height; ++y) {
    std::transform(thumbnail.row(y), thumbnail.row(y) + thumbnail.width, levels_.row(y),
                   [](float level) { return std::int16_t(level * Texture::kUnits); });
  }

  // A gradient needs a cell on each side.
  const int columns = (thumbnail.width - 2) / kSide;
  const int rows = (thumbnail.height - 2) / kSide;
  const Box inner = content.grown(-1, -1);
  const Plane<const std::int16_t> levels = levels_.plane();
  textures_.resize(size_t(columns) * rows);
  for (int i = 0; i < columns * rows; ++i) {
    const int x = 1 + i % columns * kSide;
    const int y = 1 + i / columns * kSide;
    Texture& texture = textures_[i];
    storeGradients(cellsAt(levels, x + 1, y), cellsAt(levels, x - 1, y), texture.gradients.data());
    storeGradients(cellsAt(levels, x, y + 1), cellsAt(levels, x, y - 1),
                   &texture.gradients[kCells]);
    texture.energy = dot(texture, texture);

    const Cells cells = cellsAt(levels, x, y);
    texture.level = float(sumOf(cells)) / (kCells * Texture::kUnits);
    texture.steps = {x > 1 ? texture.level - textures_[i - 1].level : 0,
                     y > 1 ? texture.level - textures_[i - columns].level : 0};
    texture.inBar =
        x < inner.x || y < inner.y || x + kSide > inner.right() || y + kSide > inner.bottom();
    texture.burnt = anyBurnt(cells);
  }
}

}  // namespace spot::background
