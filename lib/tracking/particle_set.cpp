// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/particle_set.h"

#include <numbers>

#include "tracking/split_mix.h"

namespace spot::tracking {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// A standard normal distribution in the plane, covered evenly by a sunflower spiral. Independent
/// draws would leave holes in which a narrow peak of the likelihood goes unseen.
std::vector<PointF> evenNoise(int count) {
  std::vector<PointF> noise(count);
  for (int i = 0; i < count; ++i) {
    // Resampling puts copies side by side, so neighbours get radii that are far apart.
    const double quantile = std::fmod(0.5 + i * std::numbers::phi, 1.0);
    const double radius = std::sqrt(-2 * std::log1p(-quantile));
    const double angle = kTurn * i * std::numbers::sqrt2;
    noise[i] = {float(radius * std::cos(angle)), float(radius * std::sin(angle))};
  }
  return noise;
}

}  // namespace

ParticleSet::ParticleSet(int count, std::uint64_t seed)
    : random_(seed),
      noise_(evenNoise(count)),
      centers_(count),
      drawn_(count),
      weights_(count, 1.0F / float(count)) {}

// The standard library's distributions differ from one implementation to the next.
float ParticleSet::uniform() {
  random_ += kSplitMixStep;
  return float(splitMix(random_) >> 40) * 0x1p-24F;
}

void ParticleSet::gatherAt(PointF center) { std::ranges::fill(centers_, center); }

void ParticleSet::shift(PointF by) {
  for (PointF& center : centers_)
    center = {center.x + by.x, center.y + by.y};
}

void ParticleSet::predict(PointF drift, float spread) {
  const float angle = float(kTurn) * uniform();
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  std::rotate(noise_.begin(), noise_.begin() + int(double(uniform()) * double(noise_.size())),
              noise_.end());
  for (size_t i = 0; i < centers_.size(); ++i) {
    const auto [x, y] = noise_[i];
    centers_[i].x += drift.x + spread * (x * cosine - y * sine);
    centers_[i].y += drift.y + spread * (x * sine + y * cosine);
  }
}

void ParticleSet::weigh(const ScoreMap& scores, float sharpness) {
  std::ranges::transform(centers_, weights_.begin(), [&](PointF at) { return scores.at(at); });
  // The best particle gets a weight of 1, so the sum can neither vanish nor overflow.
  const float best = std::ranges::max(weights_);
  float sum = 0;
  for (float& weight : weights_) {
    weight = std::exp(std::max(sharpness * (weight - best), -40.0F));
    sum += weight;
  }
  for (float& weight : weights_)
    weight /= sum;
}

PointF ParticleSet::estimate(PointF reach) const {
  const PointF heaviest = centers_[std::ranges::max_element(weights_) - weights_.begin()];
  PointF moment;
  float sum = 0;
  for (size_t i = 0; i < centers_.size(); ++i) {
    const PointF offset{centers_[i].x - heaviest.x, centers_[i].y - heaviest.y};
    if (std::abs(offset.x) <= reach.x && std::abs(offset.y) <= reach.y) {
      moment.x += weights_[i] * offset.x;
      moment.y += weights_[i] * offset.y;
      sum += weights_[i];
    }
  }
  return {heaviest.x + moment.x / sum, heaviest.y + moment.y / sum};
}

void ParticleSet::resample() {
  const double share = 1.0 / double(centers_.size());
  const double offset = uniform();
  size_t source = 0;
  double covered = weights_[0];
  for (size_t i = 0; i < drawn_.size(); ++i) {
    while (covered <= (double(i) + offset) * share && source + 1 < centers_.size())
      covered += weights_[++source];
    drawn_[i] = centers_[source];
  }
  centers_.swap(drawn_);
  std::ranges::fill(weights_, float(share));
}

}  // namespace spot::tracking
