// SPDX-License-Identifier: LGPL-2.1-or-later
// All that a track's life cycle knows about following one target. Boxes are in picture coordinates.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"
#include "image/picture.h"

namespace spot::tracking {

/// How a particle is weighed against the picture.
enum class Model { Auto, Adaptive, Color, Hog, Fused };

struct FilterOptions {
  Model model = Model::Auto;
  int particles = 320;

  bool operator==(const FilterOptions&) const = default;
};

/// On each frame: step(), then correct() if a detection matched, then learn() unless the target is
/// hidden. Different targets' filters run on different threads at once.
class TargetFilter {
 public:
  /// Below this confidence() a filter is not to be followed: a target that is half hidden already
  /// pulls it astray.
  static constexpr float kOutOfSight = 0.33F;
  static constexpr float kPlainView = 0.5F;

  virtual ~TargetFilter() = default;

  /// Takes what is in `box` as the target. Called again, it starts afresh.
  virtual void start(const Picture& picture, const BoxF& box) = 0;

  /// Predicts over `elapsed`, weighs the particles against the picture, estimates and resamples.
  virtual void step(const Picture& picture, Duration elapsed) = 0;

  /// Moves the estimate and the particles towards a detection in the picture just stepped to:
  /// not at all for a `trust` of 0, and all the way for 1.
  virtual void correct(const BoxF& detection, float trust) = 0;

  /// Adapts the target's model to what is in box(), if the model adapts and confidence allows.
  virtual void learn(const Picture& picture, Duration elapsed) = 0;

  virtual BoxF box() const = 0;

  /// How much the last step's estimate looks like the target, in 0..1 and on one scale for every
  /// model: above 0.5 in plain view, below 0.25 when it is gone or hidden.
  virtual float confidence() const = 0;

  /// Appends the centres of up to `most` particles.
  virtual void sampleParticles(int most, std::vector<PointF>& centers) const = 0;
};

/// Makes an engine's filter. The same seed and the same calls give the same results.
using FilterFactory = std::function<std::unique_ptr<TargetFilter>(std::uint64_t seed)>;

}  // namespace spot::tracking
