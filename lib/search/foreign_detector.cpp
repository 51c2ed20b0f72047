// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/foreign_detector.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spot::search {
namespace {

/// A longer silence is taken for a run that found nothing, unless it is the detector's habit.
constexpr Duration kLongestInterval = std::chrono::milliseconds(1500);
/// A detector that gives no confidence, such as facedetect, must repeat itself to be believed.
constexpr float kUnstatedConfidence = 0.87F;

bool alike(Duration a, Duration b) { return std::chrono::abs(a - b) < a / 10; }

}  // namespace

float weightOfForeignScore(float score) {
  // Neural detectors give their mistakes high scores too, so the weight falls steeply.
  constexpr float kSure = 0.97F;
  constexpr float kSteepness = 6;
  constexpr float kLeast = 0.05F;
  return std::clamp(std::pow(score / kSure, kSteepness), kLeast, 1.F);
}

Duration ForeignDetector::interval() const {
  return steady_ ? shortestGap_ : std::min(shortestGap_, stated_.value_or(kLongestInterval));
}

void ForeignDetector::addTo(Scene& scene, std::vector<Object> regions, Duration elapsed) {
  if (sinceHeard_)
    *sinceHeard_ += elapsed;
  if (!regions.empty()) {
    if (const std::optional<Duration> gap = std::exchange(sinceHeard_, Duration::zero())) {
      steady_ = steady_ && *gap >= shortestGap_ - shortestGap_ / 10;
      shortestGap_ = std::min(shortestGap_, *gap);
      steady_ |= alike(*gap, shortestGap_) && alike(*gap, lastGap_);
      lastGap_ = *gap;
    }
  }
  if (!sinceHeard_ && !stated_)
    return;

  for (Object& region : regions) {
    if (region.confidence == 1)
      region.confidence = kUnstatedConfidence;
    region.weight = weightOfForeignScore(region.confidence);
    scene.objects.push_back(std::move(region));
  }
  // After a whole interval of silence it has run once, whenever that was.
  const Duration longestLag = (std::max(interval(), elapsed) - elapsed / 2) / elapsed * elapsed;
  LabelCoverage coverage = LabelCoverage::whole(kAnyLabel, scene.size);
  coverage.lag = std::min(sinceHeard_.value_or(longestLag), longestLag);
  if (coverage.lag > Duration::zero())
    coverage.areas.clear();
  // The interval is only a bound until it is known, and must not lend weight to a detection.
  if (coverage.lag > Duration::zero() || steady_ || stated_)
    coverage.period = interval();
  scene.coverage.merge(coverage);
}

}  // namespace spot::search
