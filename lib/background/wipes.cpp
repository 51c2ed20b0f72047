// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/wipes.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace spot::background {
namespace {

using Pictures = std::span<const Textures, kWipeSteps + 1>;

constexpr float kLeastSwitch = 0.4F;  // An unlikeness.

/// One less the correlation: 0 for the same texture in any light, and about 1 for another.
float unlikeness(const Texture& a, const Texture& b) {
  return 1 - (dot(a, b) + kNoiseEnergy) /
                 std::sqrt((a.energy + kNoiseEnergy) * (b.energy + kNoiseEnergy));
}

/// Stripes that run along a motion do not show it.
bool showsAnyMotion(const Texture& texture) {
  const auto inX = std::span(texture.gradients).first<Texture::kCells>();
  const float energyInX = dot(inX, inX);
  return std::min(energyInX, texture.energy - energyInX) > kNoiseEnergy;
}

/// The step at which a block went over to another texture, if it held still before and after.
std::optional<int> switchOf(Pictures pictures, size_t block) {
  if (unlikeness(pictures.front()[block], pictures.back()[block]) < kLeastSwitch)
    return std::nullopt;
  std::array<float, kWipeSteps> steps{};
  float total = 0;
  float inTwoSteps = 0;  // The edge of a wipe takes time to cross a block.
  for (int i = 0; i < kWipeSteps; ++i) {
    total += steps[i] = unlikeness(pictures[i][block], pictures[i + 1][block]);
    if (i > 1 && std::min(steps[i], steps[i - 2]) > kLeastSwitch)
      return std::nullopt;  // It keeps moving.
    if (i > 0)
      inTwoSteps = std::max(inTwoSteps, steps[i - 1] + steps[i]);
  }
  if (inTwoSteps < kLeastSwitch || total - inTwoSteps > 0.33F * inTwoSteps)
    return std::nullopt;
  return int(std::ranges::max_element(steps) - steps.begin());
}

}  // namespace

bool showWipe(Pictures pictures) {
  const size_t blocks = pictures.front().size();
  std::array<int, kWipeSteps> switches{};
  int textured = 0;
  int heldBefore = 0;
  int heldAfter = 0;
  for (size_t i = 0; i < blocks; ++i) {
    const Texture& first = pictures.front()[i];
    const Texture& last = pictures.back()[i];
    if (!first.usable() || !last.usable() || std::max(first.energy, last.energy) < kTexturedEnergy)
      continue;
    ++textured;
    // What passes before the camera does not hold still behind its edge, or has no texture to show
    // that it does.
    if (const std::optional<int> step = switchOf(pictures, i)) {
      ++switches[*step];
      heldBefore += *step > 0 && showsAnyMotion(first);
      heldAfter += *step < kWipeSteps - 1 && showsAnyMotion(last);
    }
  }
  // A jolt of the camera switches all blocks at once.
  int atOnce = 0;
  for (int i = 1; i < kWipeSteps; ++i)
    atOnce = std::max(atOnce, switches[i - 1] + switches[i]);
  const int all = std::reduce(switches.begin(), switches.end());
  const int wiped = std::min({heldBefore, heldAfter, 2 * (all - atOnce)});
  return shareOf(wiped, textured, blocks) > 0.3F;
}

}  // namespace spot::background
