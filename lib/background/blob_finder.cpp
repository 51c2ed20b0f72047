// SPDX-License-Identifier: LGPL-2.1-or-later
// A cell is a pixel of the halved picture.
#include "background/blob_finder.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "background/kernels.h"

namespace spot::background {
namespace {

constexpr int kCellSide = 2;
constexpr AdaptiveMean::Rates kRates{.still = 0.04, .changed = 0.01};
/// A background this young still has the drops of its first picture in it.
constexpr Duration kYoung = std::chrono::seconds(1);

/// With more foreground than this, the view or the light is a new one. Less will do while the
/// light changes.
constexpr double kMostForeground = 0.5;
constexpr double kMostForegroundWhenRelit = 0.1;
/// A gain further from 1 is a change of light.
constexpr float kSteadyGain = 0.02F;

/// Of a blob's cells, for it to have one shade.
constexpr float kOneShade = 0.85F;
/// A blob is moving if this share of a side's worth of cells change, by this share of the
/// threshold.
constexpr float kMovingSide = 0.4F;
constexpr float kMovingLevels = 0.7F;

/// How the light has changed from one picture to the next.
class Gain {
 public:
  /// The median of a grid of samples, which things hardly move.
  Gain(LumaPlane before, LumaPlane now, Range range)
      : black_(range == Range::Limited ? 16 : 0), burnt_(black_ + int(248 * levelScale(range))) {
    constexpr int kGridSide = 16;
    std::vector<float> ratios;
    for (int i = 0; i < kGridSide * kGridSide; ++i) {
      const int x = i % kGridSide * now.width / kGridSide;
      const int y = i / kGridSide * now.height / kGridSide;
      const auto [least, most] = std::minmax(before.at(x, y), now.at(x, y));
      if (least > black_ && most < burnt_)
        ratios.push_back(float(now.at(x, y) - black_) / float(before.at(x, y) - black_));
    }
    // So few may all be on one thing.
    if (std::ssize(ratios) < kGridSide)
      return;
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    ratio_ = *median;
  }

  bool steady() const { return std::abs(ratio_ - 1) <= kSteadyGain; }

  /// The change of a cell that the gain does not explain. There is no telling in a burnt one.
  float residual(int before, int now) const {
    if (ratio_ != 1 && std::max(before, now) >= burnt_)
      return 0;
    return std::abs(float(now - black_) - ratio_ * float(before - black_));
  }

 private:
  int black_;
  int burnt_;
  float ratio_ = 1;
};

/// Sums over a region's cells.
struct Moments {
  double x = 0;
  double y = 0;
  int lighter = 0;
  int darker = 0;
  int changed = 0;

  Blob::Shade shade() const {
    if (float(std::max(lighter, darker)) <= kOneShade * float(lighter + darker))
      return Blob::Shade::Mixed;
    return lighter > darker ? Blob::Shade::Lighter : Blob::Shade::Darker;
  }
};

std::vector<Moments> momentsOf(const Regions& regions, LumaPlane before, LumaPlane now,
                               Plane<const std::int16_t> means, const Gain gain, int threshold) {
  std::vector<Moments> moments(regions.regions().size());
  for (const Regions::Run& run : regions.runs()) {
    Moments sums = moments[run.region];
    const int length = run.right - run.left;
    sums.x += length * (run.left + run.right) / 2.0;
    sums.y += length * (run.y + 0.5);
    for (int x = run.left; x < run.right; ++x) {
      const int level = now.at(x, run.y);
      const int contrast = level - (means.at(x, run.y) >> kMeanFractionBits);
      sums.lighter += 2 * contrast > threshold;
      sums.darker += -2 * contrast > threshold;
      sums.changed += gain.residual(before.at(x, run.y), level) > kMovingLevels * float(threshold);
    }
    moments[run.region] = sums;
  }
  return moments;
}

std::vector<Blob> blobsOf(const Regions& regions, const std::vector<Moments>& moments) {
  std::vector<Blob> blobs;
  for (int i = 0; i < std::ssize(moments); ++i) {
    const auto [box, cells] = regions.regions()[i];
    const Moments& sums = moments[i];
    blobs.push_back(
        {.box = rescaled(toFloat(box), {1, 1}, {kCellSide, kCellSide}),
         .centroid = {float(kCellSide * sums.x / cells), float(kCellSide * sums.y / cells)},
         .area = float(kCellSide * kCellSide * cells),
         .shade = sums.shade(),
         .moving = sums.changed >= kMovingSide * std::sqrt(cells),
         .region = i});
  }
  return blobs;
}

}  // namespace

Foreground BlobFinder::find(LumaPlane picture, Range range, Duration elapsed, int threshold) {
  Foreground found{picture.size()};
  if (picture.size().shorterSide() < kCellSide)
    return found;
  const int levels = int(threshold * levelScale(range));
  const bool wasWet = rain_.active();
  std::swap(half_, previous_);
  halve(picture, half_);
  rain_.filter(half_, previous_, elapsed, levels);
  found.wet = rain_.active();
  age_ += elapsed;
  const LumaPlane half = half_.plane();
  if (!started_ || !background_.fits(half.size(), range) ||
      (found.wet && !wasWet && age_ < kYoung)) {
    startBackground(range);
    return found;
  }

  relighter_.follow(half, elapsed, levels, background_.means());
  background_.update(half, elapsed, kRates, threshold, mask_);
  mask_.clean(scratch_);
  regions_.find(mask_);
  const Gain gain(previous_.plane(), half, range);
  found.relit = !gain.steady();
  if (regions_.area() >
      (found.relit ? kMostForegroundWhenRelit : kMostForeground) * Box::of(half.size()).area()) {
    startBackground(range);
    return found;
  }
  found.blobs = blobsOf(
      regions_, momentsOf(regions_, previous_.plane(), half, background_.means(), gain, levels));
  return found;
}

void BlobFinder::startBackground(Range range) {
  background_.start(half_.plane(), range);
  relighter_.reset();
  started_ = true;
  age_ = {};
}

void BlobFinder::reset() {
  started_ = false;
  rain_.reset();
}

void BlobFinder::absorb(const Blob& blob) {
  const std::vector<Regions::Run>& runs = regions_.runs();
  const Box& box = regions_.regions()[blob.region].box;
  for (auto run = std::ranges::lower_bound(runs, box.y, {}, &Regions::Run::y);
       run != runs.end() && run->y < box.bottom(); ++run) {
    if (run->region == blob.region)
      background_.adopt(half_.plane(), run->y, run->left, run->right);
  }
}

}  // namespace spot::background
