// SPDX-License-Identifier: LGPL-2.1-or-later
// The logistic models that turn what cascades saw into a confidence.
// tests/accuracy/fit_cascades.cpp makes their weights.
#pragma once

#include "cascade_detector/skin.h"

namespace spot::cascade_detector {

/// What the verifier measures of a box.
struct Evidence {
  float votes = 0;
  /// The box's width over the picture's shorter side. A picture has far more small windows than
  /// large ones, and so more small false alarms.
  float size = 0;
  /// Each step of tilt that was tried is one more chance for a false alarm.
  float tiltSteps = 0;
  Skin skin = {};  ///< All zero for what is not a face.

  // The model is linear in these, the tilt and the skin.
  float logVotes() const;
  float logSize() const;

  /// That the object is real.
  float logit() const;
};

/// What the exact scan's model is linear in: the hits as they would be at a scale factor of 1.25.
double logHits(int neighbors, double scaleFactor);
/// A real object passes at many neighbouring places and sizes, and a chance pattern at few.
float confidenceOfHits(int neighbors, double scaleFactor);

}  // namespace spot::cascade_detector
