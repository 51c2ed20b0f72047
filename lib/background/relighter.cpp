// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/relighter.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "background/kernels.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;
using Means = Plane<const std::int16_t>;
/// The new level for each level of the background.
using ToneCurve = std::array<int, 256>;

constexpr Duration kLongestChange = 500ms;
constexpr int kGridSide = 24;
constexpr int kSamples = kGridSide * kGridSide;

struct Sample {
  int background = 0;
  int picture = 0;
};
using Samples = std::array<Sample, kSamples>;

Samples sampleGrid(LumaPlane picture, Means means) {
  Samples samples;
  for (int i = 0; i < kSamples; ++i) {
    const int x = (2 * (i % kGridSide) + 1) * picture.width / (2 * kGridSide);
    const int y = (2 * (i / kGridSide) + 1) * picture.height / (2 * kGridSide);
    samples[i] = {means.at(x, y) >> kMeanFractionBits, picture.at(x, y)};
  }
  return samples;
}

/// Straight lines through the medians of eight bands of background level, which objects in front of
/// the background hardly move. Past its ends the curve keeps their offsets.
ToneCurve fitCurve(Samples samples) {
  constexpr int kBand = kSamples / 8;
  std::ranges::stable_sort(samples, {}, &Sample::background);
  std::vector<Sample> knots;
  for (auto band = samples.begin(); band != samples.end(); band += kBand) {
    std::array<int, kBand> offsets{};
    std::transform(band, band + kBand, offsets.begin(),
                   [](Sample sample) { return sample.picture - sample.background; });
    std::ranges::nth_element(offsets, offsets.begin() + kBand / 2);
    const int level = band[kBand / 2].background;
    if (knots.empty() || level > knots.back().background)
      knots.push_back({level, level + offsets[kBand / 2]});
  }

  ToneCurve curve{};
  for (int level = 0; level < int(curve.size()); ++level) {
    const auto next = std::ranges::upper_bound(knots, level, {}, &Sample::background);
    const Sample from = next == knots.begin() ? *next : next[-1];
    const Sample to = next == knots.end() ? from : *next;
    const int run = to.background - from.background;
    const int along = level - from.background;
    const int rise = run > 0 ? along * (to.picture - from.picture) / run : along;
    curve[level] = std::clamp(from.picture + rise, 0, 255);
  }
  return curve;
}

}  // namespace

void Relighter::follow(LumaPlane picture, Duration elapsed, int threshold,
                       Plane<std::int16_t> means) {
  if (sinceChange_ && (*sinceChange_ += elapsed) > kLongestChange)
    sinceChange_.reset();

  const int tolerance = std::max(threshold / 3, 2);
  const auto moved = std::ranges::count_if(sampleGrid(picture, means), [&](Sample sample) {
    return std::abs(sample.picture - sample.background) > tolerance;
  });
  if (moved < kSamples / 2)
    return;

  const Samples samples = sampleGrid(picture, sinceChange_ ? before_.plane() : means);
  const ToneCurve curve = fitCurve(samples);
  const auto unexplained = std::ranges::count_if(samples, [&](Sample sample) {
    return std::abs(sample.picture - curve[sample.background]) > tolerance;
  });
  if (unexplained > moved / 2)
    return;

  before_.resize(means.size());
  for (int y = 0; y < means.height; ++y) {
    if (!sinceChange_)
      std::copy_n(means.row(y), means.width, before_.row(y));
    std::transform(before_.row(y), before_.row(y) + means.width, means.row(y), [&](int mean) {
      return std::int16_t(curve[mean >> kMeanFractionBits] << kMeanFractionBits);
    });
  }
  sinceChange_ = sinceChange_.value_or(Duration{});
}

}  // namespace spot::background
