// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "base/geometry.h"
#include "image/plane.h"

namespace spot::tracking {

/// How well the target fits at each node of a grid of centres. It is computed once for all
/// particles, so a particle costs a look-up. Points are in picture coordinates.
class ScoreMap {
 public:
  /// Lays out `side` by `side` nodes, `pitch` apart, all at 0. `side` is odd, and at least 3.
  void place(PointF center, PointF pitch, int side);

  Plane<float> nodes() { return {scores_.data(), side_, side_, side_}; }

  /// Interpolates between the nodes. Beyond them the score is 0.
  float at(PointF point) const;
  float mean() const;
  PointF highestNode() const;
  /// Climbs from `point` to the top of its hill, which may lie between nodes.
  PointF peakFrom(PointF point) const;

 private:
  const float* row(int y) const { return &scores_[size_t(y) * side_]; }
  PointF toGrid(PointF point) const;
  PointF toPicture(float x, float y) const;

  PointF origin_;
  PointF pitch_;
  int side_ = 0;
  std::vector<float> scores_;
};

}  // namespace spot::tracking
