// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/adaptive_mean.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "background/kernels.h"

namespace spot::background {
namespace {

constexpr int kThumbnailSide = 64;
static_assert(kLongestSide / kThumbnailSide * 255 <= UINT16_MAX, "A cell's column sum must fit");

/// `count` zeros that start on a cache line. Vectors that straddle two slow the pass by a fifth.
template <typename T>
T* alignedZeros(std::vector<T>& storage, size_t count) {
  constexpr size_t kCacheLine = 64;
  storage.assign(count + kCacheLine / sizeof(T), 0);
  void* start = storage.data();
  size_t space = storage.size() * sizeof(T);
  return static_cast<T*>(std::align(kCacheLine, count * sizeof(T), start, space));
}

}  // namespace

std::int16_t AdaptiveMean::Learning::step(double rate, Duration elapsed) {
  constexpr double kOne = 1 << 15;
  constexpr double kSmallestStep = 1.0 / (1 << kMeanFractionBits);
  const double periods = inNominalFrames(elapsed);
  kept_ *= std::pow(1 - rate, std::max(periods, 0.0));
  if (1 - kept_ < kSmallestStep)
    return 0;
  const double step = std::min(std::round((1 - kept_) * kOne), kOne - 1);
  kept_ = 1;
  return std::int16_t(step);
}

void AdaptiveMean::start(LumaPlane picture, Range range) {
  range_ = range;
  still_ = changed_ = {};
  if (picture.size() != means_.size()) {
    const int words = (picture.width + BitMask::kWordBits - 1) / BitMask::kWordBits;
    const int stride = words * BitMask::kWordBits;
    means_ = {alignedZeros(storage_, size_t(stride) * picture.height), picture.width,
              picture.height, stride};
  }
  for (int y = 0; y < picture.height; ++y)
    adopt(picture, y, 0, picture.width);
}

void AdaptiveMean::adopt(LumaPlane picture, int y, int left, int right) {
  std::transform(picture.row(y) + left, picture.row(y) + right, means_.row(y) + left,
                 [](std::uint8_t level) { return std::int16_t(level << kMeanFractionBits); });
}

void AdaptiveMean::update(LumaPlane picture, Duration elapsed, Rates rates, int threshold,
                          BitMask& changed) {
  const MeanStep step{
      .threshold = std::int16_t(threshold * levelScale(range_) * (1 << kMeanFractionBits)),
      .stillRate = still_.step(rates.still, elapsed),
      .changedRate = changed_.step(rates.changed, elapsed)};
  const int cellSide = (std::max(picture.width, picture.height) - 1) / kThumbnailSide + 1;
  changed.resize(picture.size());
  thumbnail_.resize({picture.width / cellSide, picture.height / cellSide});

  for (int top = 0; top < picture.height; top += cellSide) {
    const int bottom = std::min(top + cellSide, picture.height);
    std::uint16_t* sums = alignedZeros(columnSums_, means_.stride + BitMask::kWordBits);
    compareAndLearn(picture, top, bottom, step, means_, changed, sums);
    if (bottom - top == cellSide)
      storeThumbnailRow(sums, top / cellSide, cellSide);
  }
}

void AdaptiveMean::storeThumbnailRow(const std::uint16_t* columnSums, int y, int cellSide) {
  const float black = range_ == Range::Limited ? 16 : 0;
  const float perPixel = 1.0F / float(cellSide * cellSide);
  const float gain = float(1 / levelScale(range_));
  const std::span<float> cells(thumbnail_.row(y), thumbnail_.size().width);
  sumCells(columnSums, cellSide, cells);
  for (float& cell : cells)
    cell = (cell * perPixel - black) * gain;
}

}  // namespace spot::background
