// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/rain_filter.h"

#include <algorithm>

#include "background/kernels.h"

namespace spot::background {
namespace {

constexpr int kTilesOnSide = 6;
constexpr int kLeastWetTiles = 7;
/// Of a tile's rows, about this many are read.
constexpr int kRowsRead = 12;
/// Outlasts a lull.
constexpr Duration kDryingTime = std::chrono::seconds(2);

}  // namespace

void RainFilter::filter(LumaPlane picture, Duration elapsed, int threshold,
                        Image<std::uint8_t>& out) {
  std::ranges::rotate(halves_, halves_.end() - 1);
  halve(picture, halves_[0]);
  const Size size = halves_[0].size();
  kept_ = size == halves_[1].size() ? std::min(kept_ + 1, int(halves_.size())) : 1;
  const bool flashes = kept_ == std::ssize(halves_) && flashesAllOver(threshold);
  wetFor_ = flashes ? kDryingTime : std::max(wetFor_ - elapsed, Duration{});

  const Image<std::uint8_t>& other = halves_[active() ? 1 : 0];
  out.resize(size);
  std::transform(halves_[0].row(0), halves_[0].row(size.height), other.row(0), out.row(0),
                 [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
}

/// Noise, and most that moves, flashes dark as often as light.
bool RainFilter::flashesAllOver(int threshold) const {
  const Size size = halves_[0].size();
  const Size tile{size.width / kTilesOnSide, size.height / kTilesOnSide};
  int wet = 0;
  for (int i = 0; i < kTilesOnSide * kTilesOnSide; ++i) {
    const int left = i % kTilesOnSide * tile.width;
    const int top = i / kTilesOnSide * tile.height;
    int light = 0;
    int dark = 0;
    for (int y = top; y < top + tile.height; y += std::max(tile.height / kRowsRead, 1)) {
      const std::uint8_t* after = halves_[0].row(y) + left;
      const std::uint8_t* now = halves_[1].row(y) + left;
      const std::uint8_t* before = halves_[2].row(y) + left;
      for (int x = 0; x < tile.width; ++x) {
        light += now[x] - std::max(before[x], after[x]) > threshold;
        dark += std::min(before[x], after[x]) - now[x] > threshold;
      }
    }
    wet += 2 * light > 3 * dark;
  }
  return wet >= kLeastWetTiles;
}

}  // namespace spot::background
