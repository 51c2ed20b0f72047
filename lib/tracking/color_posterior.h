// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "image/picture.h"

namespace spot::tracking {

/// Each pixel's place in a cube of 16 levels of luma and of each colour difference.
using ColorBins = Image<std::uint16_t>;

void binColorCube(const Image<std::uint8_t>& luma, const Chroma& chroma, ColorBins& bins);

/// For each colour, the chance that a pixel of it belongs to the target and not to its surroundings
/// (Bertinetto et al., "Staple", 2016). On grey video a colour is a level of luma.
class ColorPosterior {
 public:
  ColorPosterior();

  /// `target` is in pixels of `bins`, and well inside them. A rate of 1 forgets all else.
  void learn(const ColorBins& bins, const BoxF& target, float rate);
  float chance(std::uint16_t bin) const { return chances_[bin]; }

 private:
  std::vector<float> target_;
  std::vector<float> surroundings_;
  std::vector<float> chances_;
};

}  // namespace spot::tracking
