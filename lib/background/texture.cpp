// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/texture.h"

#include <algorithm>

namespace spot::background {
namespace {

constexpr int kSide = Texture::kSide;
constexpr int kCells = Texture::kCells;
using Cells = std::array<float, kCells>;

Cells cellsAt(Plane<const float> thumbnail, int x, int y) {
  Cells cells;
  for (int row = 0; row < kSide; ++row)
    std::copy_n(thumbnail.row(y + row) + x, kSide, &cells[row * kSide]);
  return cells;
}

/// Adds up the columns first, which the compiler can do in one vector.
float meanOf(const Cells& cells) {
  std::array<float, kSide> columns{};
  for (int row = 0; row < kSide; ++row) {
    for (int x = 0; x < kSide; ++x)
      columns[x] += cells[row * kSide + x];
  }
  return std::reduce(columns.begin(), columns.end()) / kCells;
}

void storeGradients(Cells after, const Cells& before, std::int16_t* gradients) {
  std::ranges::transform(after, before, after.begin(), std::minus());
  const float mean = meanOf(after);
  for (int i = 0; i < kCells; ++i)
    gradients[i] = std::int16_t((after[i] - mean) * Texture::kUnits);
}

}  // namespace

void measureTextures(Plane<const float> thumbnail, const Box& content, Textures& textures) {
  textures.clear();
  // A gradient needs a cell on each side.
  const int columns = (thumbnail.width - 2) / kSide;
  for (int y = 1; y + kSide < thumbnail.height; y += kSide) {
    for (int x = 1; x + kSide < thumbnail.width; x += kSide) {
      Texture& texture = textures.emplace_back();
      storeGradients(cellsAt(thumbnail, x + 1, y), cellsAt(thumbnail, x - 1, y),
                     texture.gradients.data());
      storeGradients(cellsAt(thumbnail, x, y + 1), cellsAt(thumbnail, x, y - 1),
                     &texture.gradients[kCells]);
      texture.energy = dot(texture, texture);

      const Cells cells = cellsAt(thumbnail, x, y);
      const Box read = Box{x, y, kSide, kSide}.grown(1, 1);
      texture.level = meanOf(cells);
      if (x > 1)
        texture.steps[0] = texture.level - textures.rbegin()[1].level;
      if (y > 1)
        texture.steps[1] = texture.level - textures.rbegin()[columns].level;
      texture.inBar = intersection(read, content) != read;
      texture.burnt =
          std::ranges::count_if(cells, [](float level) { return level >= kBurntLevel; }) > 0;
    }
  }
}

}  // namespace spot::background
