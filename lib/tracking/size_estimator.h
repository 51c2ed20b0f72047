// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/geometry.h"
#include "image/picture.h"
#include "tracking/gradient_cells.h"

namespace spot::tracking {

/// Follows a target's scale and aspect by matching stretched views of it with its usual gradients.
class SizeEstimator {
 public:
  void start(const Picture& picture, const BoxF& box);
  /// `box` about the same centre, resized as far as so many nominal frame periods allow.
  BoxF fit(const Picture& picture, const BoxF& box, float periods);
  void learn(const Picture& picture, const BoxF& box, float periods);
  /// Turns the usual view with a target that has tilted, which would otherwise seem to grow.
  void turn(float radians);

  /// The correlation of the view that was last fitted with the usual one.
  float likeness() const { return likeness_; }

 private:
  void describe(const Picture& picture, const BoxF& box, Cells& cells);

  float firstAspect_ = 1;
  float likeness_ = 1;
  Cells usual_;
  GradientCells gradients_;
  Cells seen_;
  Cells slope_;
  Cells other_;
};

}  // namespace spot::tracking
