// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/fade_detector.h"

#include <algorithm>
#include <cmath>

namespace spot::background {
namespace {

using namespace std::chrono_literals;

constexpr float kBlankContrast = 2;
constexpr float kFaintContrast = 16;
constexpr float kBrightLevel = 200;
constexpr double kHalfLifeSeconds = 2;
constexpr Duration kLongestFade = 3s;

}  // namespace

void FadeDetector::add(const Textures& textures, Duration elapsed) {
  std::array<int, 256> atMost{};  // The blocks up to each level.
  for (const Texture& texture : textures)
    atMost[std::clamp(int(texture.level), 0, 255)] += !texture.inBar;
  std::partial_sum(atMost.begin(), atMost.end(), atMost.begin());
  const int blocks = atMost.back();
  if (blocks == 0)
    return;
  const auto levelAt = [&](int rank) {
    return float(std::ranges::upper_bound(atMost, rank) - atMost.begin());
  };
  const auto rangeWithout = [&](int outliers) {
    return levelAt(blocks - 1 - outliers) - levelAt(outliers);
  };

  lastContrast_ = contrast_;
  wasFading_ = lastContrast_ < 0.6F * usualContrast_;
  contrast_ = rangeWithout(blocks / 20);  // A channel's logo stays through a fade.
  bright_ = levelAt(blocks / 2) > kBrightLevel;
  // Something on a blank backdrop does not count, as it takes the contrast with it when it leaves.
  const float widespread = std::min(contrast_, 8 * rangeWithout(blocks / 4));
  const auto kept = float(std::exp2(-inSeconds(elapsed) / kHalfLifeSeconds));
  usualContrast_ = std::max(usualContrast_ * kept, widespread);
  followFade(elapsed);
}

void FadeDetector::followFade(Duration elapsed) {
  constexpr Duration kSettled = 300ms;
  if (!fade_)
    return;
  fade_->age += elapsed;
  fade_->steadyFor += elapsed;
  if (contrast_ <= kBlankContrast || std::abs(contrast_ - fade_->steadyAt) > contrast_ / 8) {
    fade_->steadyFor = {};
    fade_->steadyAt = contrast_;
  }
  if (fade_->steadyFor > kSettled || fade_->age > kLongestFade)
    startShot(false);
}

bool FadeDetector::faded() const {
  return !underWay() && wasFading() && contrast_ < 0.2F * usualContrast_;
}

bool FadeDetector::fadedOut() const { return faded() && !bright_ && contrast_ <= kBlankContrast; }

bool FadeDetector::washedOut() const { return faded() && bright_; }

bool FadeDetector::faint() const { return std::min(contrast_, lastContrast_) < kFaintContrast; }

void FadeDetector::startShot(bool inFade) {
  usualContrast_ = 0;
  fade_ = inFade ? std::optional(Fade{}) : std::nullopt;
}

void FadeDetector::reset() {
  contrast_ = 0;
  startShot(false);
}

}  // namespace spot::background
