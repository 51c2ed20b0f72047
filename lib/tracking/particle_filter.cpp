// SPDX-License-Identifier: LGPL-2.1-or-later
// Time is counted here in nominal frame periods, and rates are per period.
#include "tracking/particle_filter.h"

#include <utility>

#include "base/ramp.h"
#include "tracking/bounds.h"
#include "tracking/likelihood.h"
#include "tracking/particle_set.h"
#include "tracking/rates.h"
#include "tracking/size_estimator.h"

namespace spot::tracking {
namespace {

constexpr float kMostPeriods = 25;
constexpr float kVelocityRate = 0.15F;
constexpr float kVelocityKept = 0.9F;
// In target sizes. A wider spread would leave the response map.
constexpr float kMostSpread = 0.6F;
/// A response map fades towards its edges, so a target found this far out is scored again.
constexpr float kOffCenter = 0.4F;

// Marks on the scale of confidence.
constexpr float kFollowFully = 0.15F;
constexpr float kLearnFrom = 0.15F;
constexpr float kLost = 0.3F;
constexpr float kWorthRefining = 0.05F;
constexpr float kFoundAgain = 0.6F;
constexpr float kBetter = 0.15F;
constexpr float kClearlyBetter = 0.3F;

/// Nothing is learned from a box with less of its area in the picture.
constexpr float kLeastShown = 0.75F;
/// Successive frames are too alike to be worth learning from each.
constexpr float kUpdatePeriods = 1.5F;
/// The peak lies a little towards the target's colours. That draws a slipping box back, but
/// learning there again and again would walk it across a still picture.
constexpr float kNothingNew = 0.9F;
/// A new target is learned twice as fast, for about this long.
constexpr float kYouthPeriods = 10;
constexpr float kContrastRate = 0.01F;
/// Traits::firstContrast weighs as much as the contrasts of so many periods.
constexpr float kFirstContrastPeriods = 5;

// A fading target is tried turned by this many radians, until it has been lost for so long.
constexpr float kTurn = 0.35F;
constexpr float kTurnPeriods = 12;

// The search for a lost target. Its reach is in target sizes.
constexpr float kProbesPerPeriod = 2.4F;
constexpr float kMostProbes = 12;
constexpr float kFirstReach = 1.5F;
constexpr float kReachGrowth = 0.15F;

float inPeriods(Duration elapsed) {
  return std::clamp(float(inNominalFrames(elapsed)), 0.0F, kMostPeriods);
}

PointF between(PointF from, PointF to) { return {to.x - from.x, to.y - from.y}; }

PointF moved(PointF point, PointF direction, float times) {
  return {point.x + times * direction.x, point.y + times * direction.y};
}

/// The `index`th of a sequence of points that covers `area` evenly however early it stops.
PointF evenlyIn(const BoxF& area, double index) {
  constexpr double kPlasticNumber = 1.324717957244746;
  return {area.x + area.width * float(std::fmod(index / kPlasticNumber, 1)),
          area.y + area.height * float(std::fmod(index / (kPlasticNumber * kPlasticNumber), 1))};
}

class ParticleFilter final : public TargetFilter {
 public:
  ParticleFilter(std::unique_ptr<Likelihood> likelihood, int particles, std::uint64_t seed)
      : likelihood_(std::move(likelihood)),
        traits_(likelihood_->traits()),
        particles_(particles, seed) {}

  void start(const Picture& picture, const BoxF& box) override {
    bounds_ = picture.size();
    box_ = clampedTo(box, bounds_);
    velocity_ = {};
    confidence_ = 1;
    contrast_ = usualContrast_ = traits_.firstContrast;
    updates_ = {};
    search_ = {.lastSeen = box_.center()};
    particles_.gatherAt(box_.center());
    likelihood_->start(picture, box_);
    if (traits_.adapts)
      size_.start(picture, box_);
  }

  void step(const Picture& picture, Duration elapsed) override {
    bounds_ = picture.size();
    const float periods = inPeriods(elapsed);
    const PointF found = locate(picture, periods);
    contrast_ = likelihood_->contrast(scores_, found);
    confidence_ = confidenceOf(contrast_);
    if (!traits_.adapts)
      return moveTo(found);
    follow(found, periods);
    if (confidence_ < kPlainView && search_.lostFor < kTurnPeriods)
      tryTurns(picture);
    if (confidence_ < kLost)
      searchWider(picture, periods);
    else
      search_ = {.lastSeen = box_.center(), .probes = search_.probes};
    if (certainty() > 0)
      box_ = clampedTo(size_.fit(picture, box_, certainty() * periods), bounds_);
  }

  void correct(const BoxF& detection, float trust) override {
    const BoxF seen = clampedTo(detection, bounds_);
    const float share = bounded(trust, 0, 1);
    const PointF pull = moved({}, between(box_.center(), seen.center()), share);
    particles_.shift(pull);
    box_ = boxAround(moved(box_.center(), pull, 1), std::lerp(box_.width, seen.width, share),
                     std::lerp(box_.height, seen.height, share));
    search_.lastSeen = moved(search_.lastSeen, between(search_.lastSeen, seen.center()), share);
    search_.lostFor *= 1 - share;
  }

  void learn(const Picture& picture, Duration elapsed) override {
    updates_.since += inPeriods(elapsed);
    updates_.owed += certainty() * inPeriods(elapsed);
    if (updates_.since < kUpdatePeriods || certainty() <= 0)
      return;
    updates_.since = 0;
    const float periods = std::exchange(updates_.owed, 0);
    updates_.age += periods;
    const float rate = std::max(compounded(kContrastRate, periods),
                                periods / (updates_.age + kFirstContrastPeriods));
    // A target that was quite still would set a mark that it could not keep once it moved.
    usualContrast_ = std::clamp(std::lerp(usualContrast_, contrast_, rate),
                                traits_.firstContrast / 4, traits_.firstContrast * 1.5F);
    if (!traits_.adapts || std::min(size_.likeness(), confidence_) > kNothingNew)
      return;
    likelihood_->learn(picture, box_, periods * (1 + std::exp(-updates_.age / kYouthPeriods)));
    size_.learn(picture, box_, periods);
  }

  BoxF box() const override { return box_; }
  float confidence() const override { return confidence_; }

  void sampleParticles(int most, std::vector<PointF>& centers) const override {
    const auto all = particles_.centers();
    const size_t count = std::min(size_t(std::max(most, 0)), all.size());
    for (size_t i = 0; i < count; ++i)
      centers.push_back(all[i * all.size() / count]);
  }

 private:
  struct Updates {
    float since = 0;
    float owed = 0;  ///< The time since the last, weighted by certainty().
    float age = 0;   ///< All that was ever owed.
  };

  struct Search {
    PointF lastSeen;
    float lostFor = 0;
    float owedProbes = 0;
    double probes = 0;
  };

  float side() const { return std::sqrt(box_.width * box_.height); }
  BoxF boxAt(PointF center) const { return boxAround(center, box_.width, box_.height); }
  void moveTo(PointF center) { box_ = clampedTo(boxAt(center), bounds_); }

  float confidenceOf(float contrast) const {
    return ramp(contrast / usualContrast_, traits_.absentShare, 1);
  }

  /// How sure it is that the box holds the whole target and nothing in front of it.
  float certainty() const {
    const float shown = float(shareInside(box_, bounds_));
    return ramp(confidence_, kLearnFrom, kPlainView) * ramp(shown, kLeastShown, 1);
  }

  /// One round of the filter. It leaves the box at the prediction and returns the estimate.
  PointF locate(const Picture& picture, float periods) {
    const PointF before = box_.center();
    moveTo(moved(before, velocity_, periods));
    const float spread = side() * std::min(traits_.spread * std::sqrt(periods), kMostSpread);
    particles_.predict(between(before, box_.center()), spread);
    likelihood_->computeResponse(picture, box_, scores_);
    particles_.weigh(scores_, traits_.sharpness);
    const PointF mean = particles_.estimate({box_.width / 3, box_.height / 3});
    particles_.resample();
    if (!traits_.adapts)
      return mean;
    // The mean is noisy, and biased where the hill is lopsided: a model learned there would drift.
    const PointF peak = scores_.peakFrom(mean);
    const PointF offset = between(box_.center(), peak);
    return std::hypot(offset.x, offset.y) > kOffCenter * side() ? peakNear(picture, peak) : peak;
  }

  PointF peakNear(const Picture& picture, PointF center) {
    likelihood_->computeResponse(picture, boxAt(center), scores_);
    return scores_.peakFrom(center);
  }

  /// Moves to the best match about `center`, if that gives at least this confidence.
  bool settleNear(const Picture& picture, PointF center, float leastConfidence) {
    const PointF found = peakNear(picture, center);
    const float contrast = likelihood_->contrast(scores_, found);
    if (confidenceOf(contrast) < leastConfidence)
      return false;
    contrast_ = contrast;
    confidence_ = confidenceOf(contrast);
    moveTo(found);
    particles_.gatherAt(box_.center());
    return true;
  }

  /// With nothing like the target in sight, the box coasts and does not chase clutter.
  void follow(PointF found, float periods) {
    const PointF predicted = box_.center();
    const float trust = ramp(confidence_, 0, kFollowFully);
    moveTo(moved(predicted, between(predicted, found), trust));
    if (trust < 1)
      particles_.gatherAt(box_.center());
    if (periods > 0) {
      const PointF error = between(predicted, box_.center());
      velocity_ = moved(velocity_, error, compounded(kVelocityRate, periods) / periods);
      velocity_ = moved({}, velocity_, std::pow(kVelocityKept, periods));
    }
  }

  /// A head that tilts changes faster than the model learns, but only in a way that can be
  /// foreseen.
  void tryTurns(const Picture& picture) {
    for (const float radians : {kTurn, -kTurn}) {
      if (!likelihood_->turn(radians))
        return;
      if (settleNear(picture, box_.center(), std::max(kPlainView, confidence_ + kBetter)))
        return size_.turn(radians);
      likelihood_->undoTurn();
    }
  }

  /// Scores a few places in an area that grows from where the target was last seen.
  void searchWider(const Picture& picture, float periods) {
    search_.lostFor += periods;
    search_.owedProbes = std::min(search_.owedProbes + kProbesPerPeriod * periods, kMostProbes);
    const float reach = side() * (kFirstReach + kReachGrowth * search_.lostFor);
    const BoxF area =
        intersection(boxAround(search_.lastSeen, 2 * reach, 2 * reach), BoxF::of(bounds_));
    while (search_.owedProbes >= 1) {
      --search_.owedProbes;
      likelihood_->computeResponse(picture, boxAt(evenlyIn(area, ++search_.probes)), scores_);
      const PointF candidate = scores_.highestNode();
      const float promise = confidenceOf(likelihood_->contrast(scores_, candidate));
      if (promise > std::max(confidence_, kWorthRefining) &&
          settleNear(picture, candidate, std::max(kFoundAgain, confidence_ + kClearlyBetter))) {
        velocity_ = {};
        return;
      }
    }
  }

  std::unique_ptr<Likelihood> likelihood_;
  Likelihood::Traits traits_;
  ParticleSet particles_;
  SizeEstimator size_;
  ScoreMap scores_;
  Size bounds_;
  BoxF box_;
  PointF velocity_;  ///< Shared by all particles, so that they need cover only two dimensions.
  float contrast_ = 0;
  float usualContrast_ = 1;
  float confidence_ = 0;
  Updates updates_;
  Search search_;
};

}  // namespace

FilterFactory nativeFilters(const FilterOptions& options) {
  const bool adaptive = options.model == Model::Auto || options.model == Model::Adaptive;
  return [likelihoods = adaptive ? adaptiveLikelihoods() : histogramLikelihoods(options.model),
          particles = std::max(options.particles, 1)](std::uint64_t seed) {
    return std::make_unique<ParticleFilter>(likelihoods(), particles, seed);
  };
}

}  // namespace spot::tracking
