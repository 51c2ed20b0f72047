// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "base/geometry.h"
#include "image/picture.h"

namespace spot::tracking {

/// What tells one target from another when their positions cannot: histograms of luma and colour in
/// a few bands from top to bottom. It outlasts changes of pose that a filter's template does not.
class Appearance {
 public:
  Appearance(const Picture& picture, const BoxF& box);

  /// The Bhattacharyya distance: 0 for the same appearance, 1 for nothing in common.
  float distance(const Appearance& other) const;

  /// Takes on `share` of the other's appearance.
  void blend(const Appearance& other, float share);

 private:
  static constexpr int kBands = 4;
  static constexpr int kChannels = 3;
  static constexpr int kBins = 10;

  using Histogram = std::array<float, kBins>;

  /// `place` gives a level's place among the bins, in 0..1.
  void vote(int channel, LumaPlane samples, float (*place)(int level));

  std::array<std::array<Histogram, kBands>, kChannels> histograms_{};
  int channels_;
};

}  // namespace spot::tracking
