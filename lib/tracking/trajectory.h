// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "base/duration.h"
#include "base/geometry.h"

namespace spot::tracking {

/// Where a target is and how it moves, from two witnesses with opposite faults: a filter's box is
/// steady but drifts, and a detector's is unbiased but jumps about. A Kalman filter on each of the
/// box's centre and log size estimates the drift along with the position and the velocity.
class Trajectory {
 public:
  /// `exact` means that `box` defines the target, so the filter has no drift to estimate.
  Trajectory(const BoxF& box, bool exact);

  const BoxF& box() const { return box_; }
  /// Where the filter's box should be, given how far it has drifted.
  BoxF expectedFilterBox() const;

  void predict(Duration elapsed);

  /// Takes in the filter's box. With a `trust` of 1 any move beyond jitter is followed at once;
  /// towards 0 the prediction counts for more.
  void observeFilter(const BoxF& box, float trust, Duration elapsed);
  /// `error` is as Object::boxError.
  void observeDetection(const BoxF& box, float confidence, float error);
  /// Carries on at `box` in a picture that is scaled as the box is.
  void rescaleTo(const BoxF& box);
  /// Holds the centre within the picture.
  void keepInside(Size picture);
  /// The filter has been started again on box().
  void forgetDrift();

  /// How unlikely the detection is to be this target: a negative log likelihood, 0 at best.
  float negativeLogLikelihood(const BoxF& detection) const;

 private:
  /// One coordinate. A state is its value, its rate of change, and the filter's drift from it.
  class Axis {
   public:
    enum Part { Value, Rate, Drift };
    using State = std::array<double, 3>;

    Axis() = default;
    Axis(double value, double spread, double rateSpread);

    double operator[](Part part) const { return mean_[part]; }
    double variance(const State& weights) const;
    void advance(double seconds, double rateKept);
    void disturb(const State& direction, double variance);
    /// Takes in a measurement of the weighted sum of the state.
    void observe(const State& weights, double measured, double noise);
    /// Changes to units in which the value is `value`, and a distance `factor` times as long.
    void rescale(double value, double factor);
    void clamp(double least, double most) { mean_[Value] = std::clamp(mean_[Value], least, most); }
    void forgetDrift();

   private:
    State mean_{};
    std::array<State, 3> covariance_{};
  };

  /// The length that noise is measured in along an axis: the target's size, or 1 for a log size.
  double unit(size_t axis) const;
  /// `innovation` is an error's square over its expected variance.
  void adapt(size_t axis, double innovation, double rate);
  void updateBox();

  std::array<Axis, 4> axes_;
  std::array<double, 2> agility_ = {1, 1};  ///< Of the centre, and of the size.
  BoxF box_;
  bool exact_;
};

}  // namespace spot::tracking
