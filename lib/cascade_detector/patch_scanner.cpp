// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/patch_scanner.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spot::cascade_detector {
namespace {

/// In the patch the object is this many windows wide.
constexpr float kZoom = 1.7F;
/// The patch is this many objects wide, besides the reach: room for the largest window, tilted.
constexpr float kSpan = 1.9F;
constexpr std::array kSizes = {0.8F, 0.89F, 1.F, 1.12F, 1.25F};
/// Positions go by two in a window this wide, so that all variants have about as many to vote from.
constexpr float kWideWindow = 40;

constexpr float kTrustInOtherFraming = 0.25F;

/// An object with under half of this standard deviation is brought up to it.
constexpr float kLiftedDeviation = 40;
constexpr float kGreatestLift = 8;

}  // namespace

Votes& Votes::operator+=(const Votes& other) {
  if (other.count <= 0)
    return *this;
  count += other.count;
  const auto mix = [share = other.count / count](float& mean, float value) {
    mean += share * (value - mean);
  };
  mix(box.x, other.box.x);
  mix(box.y, other.box.y);
  mix(box.width, other.box.width);
  mix(box.height, other.box.height);
  return *this;
}

void PatchScanner::focus(const Picture& picture, const BoxF& box, Size window, float reach) {
  reach_ = reach;
  box_ = box;
  window_ = window;
  const float longer = float(window.longerSide());
  const int side = int(std::ceil(kZoom * (kSpan + 2 * kSizes.back() * reach) * longer));
  const float extent = float(side) * box.width / (kZoom * float(window.width));
  patch_.resize({side, side});
  picture.sampleLuma(boxAround(box.center(), extent, extent), patch_);
  liftContrast();
}

/// A cascade is blind to gain, but the scanner passes over windows that are nearly flat, and
/// resizing a dark patch would round its detail away.
void PatchScanner::liftContrast() {
  const int side = patch_.size().width;
  const float middle = float(side) / 2;
  const Box object = rounded(
      boxAround({middle, middle}, kZoom * float(window_.width), kZoom * float(window_.height)));
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  for (int y = object.y; y < object.bottom(); ++y) {
    for (const int luma : std::span(patch_.row(y) + object.x, object.width)) {
      sum += luma;
      squares += luma * luma;
    }
  }
  const double mean = double(sum) / object.area();
  const auto deviation =
      float(std::sqrt(std::max(double(squares) / object.area() - mean * mean, 1.0)));
  brightness_ = float(mean);
  if (deviation >= kLiftedDeviation / 2)
    return;

  const int gain = int(16 * std::min(kLiftedDeviation / deviation, kGreatestLift));
  const int offset = 16 * 128 - int(mean * gain);
  for (int y = 0; y < side; ++y) {
    for (std::uint8_t& luma : std::span(patch_.row(y), side))
      luma = std::uint8_t(std::clamp((luma * gain + offset) >> 4, 0, 255));
  }
}

void PatchScanner::aim(const Variant& variant, float size, ScanJob& job) const {
  const Size window = variant.cascade.window();
  const auto side = float(std::sqrt(Box::of(window).area()));
  const auto scale =
      float(size * kZoom * std::sqrt(Box::of(window_).area()) / variant.framing.size / side);
  job.cascade = &variant.cascade;
  job.level = Level::at(patch_.size(), window, std::max(scale, 1.F / 16));
  job.skipAfterRejection = false;
  const float reach = reach_ * side * variant.framing.size;
  job.level.step = side > kWideWindow ? 2 : 1;
  const float middle = float(patch_.size().width) / 2 / job.level.scale + 0.5F;
  const PointF corner{middle - variant.framing.shift.x * side - float(window.width) / 2,
                      middle - variant.framing.shift.y * side - float(window.height) / 2};
  job.areas.assign(1, rounded(boxAround(corner, 2 * reach, 2 * reach)));
}

Votes PatchScanner::count(std::span<const Variant* const> variants, Tilt tilt) {
  jobs_.resize(variants.size() * kSizes.size());
  for (size_t i = 0; i < jobs_.size(); ++i)
    aim(*variants[i / kSizes.size()], kSizes[i % kSizes.size()], jobs_[i]);

  Votes votes;
  float weighted = 0;
  std::vector<float> ofVariant(variants.size());
  for (const Hit& hit : scanner_.scan(tilt.righted(patch_.plane(), righted_), jobs_, thisThread_)) {
    const size_t index = hit.job / kSizes.size();
    const Variant& variant = *variants[index];
    const float scale = jobs_[hit.job].level.scale;
    const BoxF window{float(hit.x) * scale, float(hit.y) * scale,
                      float(variant.cascade.window().width) * scale,
                      float(variant.cascade.window().height) * scale};
    const float weight = variant.framing.weight;
    // A variant that frames its object differently only estimates the box.
    votes +=
        {variant.framing.size == 1 ? 1 : kTrustInOtherFraming, variant.objectIn(window, window_)};
    weighted += weight;
    ofVariant[index] += variant.verifier ? 0 : weight;
  }
  votes.count = weighted;
  const auto best = std::ranges::max_element(ofVariant);
  bestVariant_ = *best > 0 ? variants[best - ofVariant.begin()] : nullptr;

  const float middle = float(patch_.size().width) / 2;
  const float pitch = box_.width / (kZoom * float(window_.width));
  const PointF offset =
      tilt.applied({votes.box.center().x - middle, votes.box.center().y - middle});
  votes.box = boxAround({box_.center().x + offset.x * pitch, box_.center().y + offset.y * pitch},
                        votes.box.width * pitch, votes.box.height * pitch);
  return votes;
}

}  // namespace spot::cascade_detector
