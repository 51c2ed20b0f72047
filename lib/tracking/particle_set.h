// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "tracking/score_map.h"

namespace spot::tracking {

/// Weighted guesses at a target's centre, and the steps of a bootstrap filter over them.
class ParticleSet {
 public:
  ParticleSet(int count, std::uint64_t seed);

  void gatherAt(PointF center);
  void shift(PointF by);

  /// Moves each particle by `drift` and by noise whose standard deviation is `spread`.
  void predict(PointF drift, float spread);
  /// Sets the weights in proportion to exp(sharpness * score), with a sum of 1.
  void weigh(const ScoreMap& scores, float sharpness);
  /// The weighted mean of the particles within `reach` of the heaviest: between two look-alikes,
  /// the mean of all would be on neither.
  PointF estimate(PointF reach) const;
  /// Systematic resampling, after which all weights are equal.
  void resample();

  std::span<const PointF> centers() const { return centers_; }
  std::span<const float> weights() const { return weights_; }

 private:
  float uniform();

  std::uint64_t random_;
  std::vector<PointF> noise_;
  std::vector<PointF> centers_;
  std::vector<PointF> drawn_;
  std::vector<float> weights_;
};

}  // namespace spot::tracking
