// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/rain_filter.h"

#include <algorithm>

#include "background/kernels.h"

namespace spot::background {
namespace {

constexpr int kTilesOnSide = 6;
constexpr int kRowsInTile = 12;
constexpr int kLeastWetTiles = 7;
/// Outlasts a lull.
constexpr Duration kDryingTime = std::chrono::seconds(2);

/// Leaves in `now` the darker of each two levels, and in `before` what `now` had.
void keepDarker(std::uint8_t* __restrict now, std::uint8_t* __restrict before, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const std::uint8_t level = now[i];
    now[i] = std::min(level, std::uint8_t{before[i]});
    before[i] = level;
  }
}

}  // namespace

void RainFilter::reset() {
  sampled_ = 0;
  wetFor_ = {};
}

void RainFilter::filter(Image<std::uint8_t>& picture, const Image<std::uint8_t>& previous,
                        Duration elapsed, int threshold) {
  if (picture.size() != previous.size())
    reset();
  sample(picture.plane());
  const bool wasActive = active();
  const bool flashes = sampled_ == std::ssize(samples_) && flashesAllOver(threshold);
  wetFor_ = flashes ? kDryingTime : std::max(wetFor_ - elapsed, Duration{});
  if (!active())
    return;
  if (!wasActive)
    unfiltered_ = previous;
  keepDarker(picture.row(0), unfiltered_.row(0), picture.stride() * picture.size().height);
}

void RainFilter::sample(LumaPlane picture) {
  constexpr int kRows = kTilesOnSide * kRowsInTile;
  std::ranges::rotate(samples_, samples_.end() - 1);
  samples_[0].resize({picture.width, kRows});
  for (int y = 0; y < kRows; ++y)
    std::copy_n(picture.row(y * picture.height / kRows), picture.width, samples_[0].row(y));
  sampled_ = std::min(sampled_ + 1, int(samples_.size()));
}

/// Noise, and most that moves, flashes dark as often as light.
bool RainFilter::flashesAllOver(int threshold) const {
  const int width = samples_[0].size().width / kTilesOnSide;
  std::array<Flashes, size_t{kTilesOnSide} * kTilesOnSide> tiles;
  for (int y = 0; y < samples_[0].size().height; ++y) {
    for (int column = 0; column < kTilesOnSide; ++column) {
      const auto part = [&](int age) { return samples_[age].row(y) + column * width; };
      countFlashes(part(2), part(1), part(0), width, std::uint8_t(threshold),
                   tiles[y / kRowsInTile * kTilesOnSide + column]);
    }
  }
  const auto wet = [](Flashes tile) { return 2 * tile.light > 3 * tile.dark; };
  return std::ranges::count_if(tiles, wet) >= kLeastWetTiles;
}

}  // namespace spot::background
