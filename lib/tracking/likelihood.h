// SPDX-License-Identifier: LGPL-2.1-or-later
// What the particle filter knows of a target's appearance. Boxes are finite and not empty.
#pragma once

#include <functional>
#include <memory>

#include "base/geometry.h"
#include "image/picture.h"
#include "tracking/score_map.h"
#include "tracking/target_filter.h"

namespace spot::tracking {

class Likelihood {
 public:
  struct Traits {
    float sharpness = 1;      ///< A particle's weight is exp(sharpness * score).
    float spread = 0;         ///< The particles' noise in a nominal frame period, in target sizes.
    float firstContrast = 1;  ///< What contrast() is expected to be until the target's is known.
    float absentShare = 0;    ///< The part of the target's contrast that mere clutter reaches.
    /// Goes beyond the paper: the filter settles on the scores' peak, keeps a velocity, follows
    /// the size, learns, and searches when lost.
    bool adapts = false;
  };

  virtual ~Likelihood() = default;

  virtual Traits traits() const = 0;
  virtual void start(const Picture& picture, const BoxF& box) = 0;
  /// Scores boxes of the size of `box`, up to about one such size away from it.
  virtual void computeResponse(const Picture& picture, const BoxF& box, ScoreMap& scores) = 0;
  /// How far a centre stands out from the rest of a response map.
  virtual float contrast(const ScoreMap& scores, PointF center) const = 0;
  /// Turns the model clockwise in the picture's plane. False if it cannot.
  virtual bool turn(float /*radians*/) { return false; }
  virtual void undoTurn() {}
  /// Learns from `box` as much as it would in so many nominal frame periods.
  virtual void learn(const Picture& picture, const BoxF& box, float periods) = 0;
};

/// The likelihoods of one factory share their working memory, which so stays in the cache.
using LikelihoodFactory = std::function<std::unique_ptr<Likelihood>()>;

/// The histograms of Medeiros et al. (2010), for Model::Color, Hog or Fused.
LikelihoodFactory histogramLikelihoods(Model model);
/// A correlation filter and a colour posterior, both learned against the target's surroundings.
LikelihoodFactory adaptiveLikelihoods();

}  // namespace spot::tracking
