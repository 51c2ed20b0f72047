// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/trajectory.h"

#include "base/box_text.h"

namespace spot::tracking {
namespace {

using Coordinates = std::array<double, 4>;  ///< Centre x and y, log width and log height.

/// Standard deviations, in the target's sizes. Those of a process are after one second.
struct Noise {
  double detection;
  double filterJitter;
  double filterDrift;
  double wander;
  double acceleration;
  double firstSpeed;
  double speedSeconds;  ///< An unseen target is not expected to keep its speed for much longer.
};

constexpr Noise kCenterNoise = {.detection = 0.1,
                                .filterJitter = 0.02,
                                .filterDrift = 0.07,
                                .wander = 0.08,
                                .acceleration = 0.4,
                                .firstSpeed = 1.2,
                                .speedSeconds = 8};
constexpr Noise kSizeNoise = {.detection = 0.16,
                              .filterJitter = 0.03,
                              .filterDrift = 0.13,
                              .wander = 0.08,
                              .acceleration = 0.05,
                              .firstSpeed = 0,
                              .speedSeconds = 2};

/// A witness's noise grows by these factors as its trust or confidence falls to 0.
constexpr double kFilterDoubt = 3;
constexpr double kDetectorDoubt = 2;
/// The share of a sudden move that even a trusted filter may have got wrong.
constexpr double kJoltCreep = 0.1;
/// Detectors' errors have long tails, so they are taken to follow Student's t.
constexpr double kDegreesOfFreedom = 6;

/// The noise of the motion itself grows up to this many times for a target that keeps surprising.
constexpr double kMostAgility = 100;
constexpr double kUsualInnovation = 0.7;
constexpr double kMostInnovation = 9;
constexpr double kAgilityRate = 0.15;
constexpr double kDetectionAgilityRate = 0.1;

constexpr std::array<double, 3> kValue = {1, 0, 0};
constexpr std::array<double, 3> kRate = {0, 1, 0};
constexpr std::array<double, 3> kDrift = {0, 0, 1};
constexpr std::array<double, 3> kValueAndDrift = {1, 0, 1};
/// The target moves from under the filter, which only a detection can show.
constexpr std::array<double, 3> kCreep = {1, 0, -1};

bool isCenter(size_t axis) { return axis < 2; }
const Noise& noiseOf(size_t axis) { return isCenter(axis) ? kCenterNoise : kSizeNoise; }
double squared(double value) { return value * value; }

Coordinates coordinatesOf(const BoxF& box) {
  return {box.center().x, box.center().y, std::log(std::max(box.width, 1.F)),
          std::log(std::max(box.height, 1.F))};
}

BoxF boxOf(const Coordinates& at) {
  const auto bounded = [](double value) {
    return float(std::clamp<double>(value, -kLargestCoordinate, kLargestCoordinate));
  };
  return boxAround({bounded(at[0]), bounded(at[1])}, bounded(std::exp(std::max(at[2], 0.0))),
                   bounded(std::exp(std::max(at[3], 0.0))));
}

}  // namespace

Trajectory::Axis::Axis(double value, double spread, double rateSpread) : mean_{value, 0, 0} {
  covariance_[Value][Value] = squared(spread);
  covariance_[Rate][Rate] = squared(rateSpread);
  forgetDrift();
}

double Trajectory::Axis::variance(const State& weights) const {
  double sum = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    for (size_t j = 0; j < weights.size(); ++j)
      sum += weights[i] * covariance_[i][j] * weights[j];
  }
  return sum;
}

void Trajectory::Axis::disturb(const State& direction, double variance) {
  for (size_t i = 0; i < direction.size(); ++i) {
    for (size_t j = 0; j < direction.size(); ++j)
      covariance_[i][j] += direction[i] * direction[j] * variance;
  }
}

void Trajectory::Axis::advance(double seconds, double rateKept) {
  const auto move = [&](State& state) {
    state[Value] += seconds * state[Rate];
    state[Rate] *= rateKept;
  };
  move(mean_);
  for (State& row : covariance_)
    move(row);
  for (size_t j = 0; j < mean_.size(); ++j) {
    covariance_[Value][j] += seconds * covariance_[Rate][j];
    covariance_[Rate][j] *= rateKept;
  }
}

void Trajectory::Axis::observe(const State& weights, double measured, double noise) {
  State shared{};
  double error = measured;
  for (size_t i = 0; i < weights.size(); ++i) {
    error -= weights[i] * mean_[i];
    for (size_t j = 0; j < weights.size(); ++j)
      shared[i] += covariance_[i][j] * weights[j];
  }
  const double total = variance(weights) + noise;
  for (size_t i = 0; i < weights.size(); ++i) {
    mean_[i] += shared[i] / total * error;
    for (size_t j = 0; j < weights.size(); ++j)
      covariance_[i][j] -= shared[i] * shared[j] / total;
  }
}

void Trajectory::Axis::rescale(double value, double factor) {
  mean_ = {value, mean_[Rate] * factor, mean_[Drift] * factor};
  for (State& row : covariance_) {
    for (double& entry : row)
      entry *= squared(factor);
  }
}

/// The filter now sits on the estimate, so its drift is exactly the estimate's error.
void Trajectory::Axis::forgetDrift() {
  mean_[Drift] = 0;
  for (const Part part : {Value, Rate})
    covariance_[part][Drift] = covariance_[Drift][part] = -covariance_[part][Value];
  covariance_[Drift][Drift] = covariance_[Value][Value];
}

Trajectory::Trajectory(const BoxF& box, bool exact) : box_(box), exact_(exact) {
  const Coordinates at = coordinatesOf(box);
  for (size_t i = 0; i < axes_.size(); ++i) {
    const double length = unit(i);
    axes_[i] =
        Axis(at[i], exact ? 0 : noiseOf(i).detection * length, noiseOf(i).firstSpeed * length);
  }
}

double Trajectory::unit(size_t axis) const {
  return isCenter(axis) ? std::sqrt(std::max(box_.area(), 1.0)) : 1;
}

void Trajectory::updateBox() {
  Coordinates at;
  for (size_t i = 0; i < axes_.size(); ++i)
    at[i] = axes_[i][Axis::Value];
  box_ = boxOf(at);
}

BoxF Trajectory::expectedFilterBox() const {
  Coordinates at;
  for (size_t i = 0; i < axes_.size(); ++i)
    at[i] = axes_[i][Axis::Value] + axes_[i][Axis::Drift];
  return boxOf(at);
}

void Trajectory::predict(Duration elapsed) {
  const double seconds = inSeconds(elapsed);
  for (size_t i = 0; i < axes_.size(); ++i) {
    const double rateKept = std::exp(-seconds / noiseOf(i).speedSeconds);
    const double length = unit(i) * std::sqrt(agility_[i / 2]);
    axes_[i].disturb(kRate, squared(noiseOf(i).acceleration * length) * seconds);
    axes_[i].advance(noiseOf(i).speedSeconds * (1 - rateKept), rateKept);
    axes_[i].disturb(kValue, squared(noiseOf(i).wander * length) * seconds);
  }
  updateBox();
}

void Trajectory::observeFilter(const BoxF& box, float trust, Duration elapsed) {
  const Coordinates at = coordinatesOf(box);
  const double doubt = 1 + kFilterDoubt * (1 - trust);
  for (size_t i = 0; i < axes_.size(); ++i) {
    Axis& axis = axes_[i];
    const double jitter = squared(noiseOf(i).filterJitter * doubt * unit(i));
    if (!exact_) {
      const double drift = squared(noiseOf(i).filterDrift * unit(i)) * inSeconds(elapsed);
      axis.disturb(kCreep, drift);
      axis.disturb(kDrift, drift * (squared(doubt) - 1));
    }
    // A move that the model cannot explain is a jolt of the target or the camera if the filter is
    // to be trusted, and a slip of the filter if not. Neither says much about the velocity.
    const double error = squared(at[i] - axis[Axis::Value] - axis[Axis::Drift]);
    const double expected = axis.variance(kValueAndDrift) + jitter;
    const double unexplained = std::max(error - expected, 0.0);
    adapt(i, error / expected, kAgilityRate * trust);
    axis.disturb(kValue, unexplained * trust);
    axis.disturb(kDrift, unexplained * (1 - trust));
    if (!exact_)
      axis.disturb(kCreep, unexplained * kJoltCreep);
    axis.observe(kValueAndDrift, at[i], jitter);
  }
  updateBox();
}

void Trajectory::observeDetection(const BoxF& box, float confidence, float error) {
  const Coordinates at = coordinatesOf(box);
  const double doubt =
      (1 + kDetectorDoubt * (1 - confidence)) * (error > 0 ? error / kCenterNoise.detection : 1);
  for (size_t i = 0; i < axes_.size(); ++i) {
    const double noise = squared(noiseOf(i).detection * doubt * unit(i));
    // A detection far from the estimate often frames two targets, or half of one.
    const double excess =
        squared(at[i] - axes_[i][Axis::Value]) / (axes_[i].variance(kValue) + noise);
    adapt(i, excess, kDetectionAgilityRate * confidence);
    axes_[i].observe(kValue, at[i], noise * (1 + excess / kDegreesOfFreedom));
  }
  updateBox();
}

void Trajectory::adapt(size_t axis, double innovation, double rate) {
  double& agility = agility_[axis / 2];
  agility =
      std::clamp(agility * (1 + rate * (std::min(innovation, kMostInnovation) - kUsualInnovation)),
                 1.0, kMostAgility);
}

void Trajectory::rescaleTo(const BoxF& box) {
  const Coordinates from = coordinatesOf(box_);
  const Coordinates to = coordinatesOf(box);
  for (size_t i = 0; i < axes_.size(); ++i)
    axes_[i].rescale(to[i], isCenter(i) ? std::exp(to[i + 2] - from[i + 2]) : 1);
  updateBox();
}

void Trajectory::keepInside(Size picture) {
  axes_[0].clamp(0, picture.width);
  axes_[1].clamp(0, picture.height);
  updateBox();
}

void Trajectory::forgetDrift() {
  if (exact_)
    return;
  for (Axis& axis : axes_)
    axis.forgetDrift();
}

float Trajectory::negativeLogLikelihood(const BoxF& detection) const {
  const Coordinates at = coordinatesOf(detection);
  double distance = 0;
  double vagueness = 1;
  for (size_t i = 0; i < axes_.size(); ++i) {
    const double noise = squared(noiseOf(i).detection * unit(i));
    const double total = axes_[i].variance(kValue) + noise;
    distance += squared(at[i] - axes_[i][Axis::Value]) / total;
    vagueness *= total / noise;
  }
  return float((kDegreesOfFreedom + 4) * std::log1p(distance / kDegreesOfFreedom) +
               std::log(vagueness)) /
         2;
}

}  // namespace spot::tracking
