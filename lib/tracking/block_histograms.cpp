// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/block_histograms.h"

#include "tracking/rates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/block_histograms.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "tracking/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {

void binColorRow(const std::uint8_t* luma, const std::uint8_t* blue, const std::uint8_t* red,
                 int width, std::uint8_t* bins) {
  const Floats d;
  const Ints di;
  const auto times = [d](float factor, auto v) HWY_ATTR { return hn::Mul(hn::Set(d, factor), v); };
  for (int x = 0; x < width; x += int(hn::Lanes(d))) {
    const auto cb = hn::ConvertTo(d, hn::Sub(loadLevels(blue + x), hn::Set(di, 128)));
    const auto cr = hn::ConvertTo(d, hn::Sub(loadLevels(red + x), hn::Set(di, 128)));
    // Hue depends only on the differences of red, green and blue, so luma is left out of them.
    const auto r = times(1.402F, cr);
    const auto g = hn::Sub(times(-0.344F, cb), times(0.714F, cr));
    const auto b = times(1.772F, cb);
    const auto most = hn::Max(r, hn::Max(g, b));
    const auto chroma = hn::Sub(most, hn::Min(r, hn::Min(g, b)));
    const auto rise =
        hn::IfThenElse(hn::Eq(most, r), hn::Sub(g, b),
                       hn::IfThenElse(hn::Eq(most, g), hn::Add(hn::Sub(b, r), times(2, chroma)),
                                      hn::Add(hn::Sub(r, g), times(4, chroma))));
    auto sixths = hn::Div(rise, hn::Max(chroma, hn::Set(d, 1)));
    sixths = hn::Add(sixths, hn::IfThenElseZero(hn::Lt(sixths, hn::Zero(d)), hn::Set(d, 6)));
    const auto hue =
        hn::Min(hn::ConvertTo(di, times(kHueBins / 6.0F, sixths)), hn::Set(di, kHueBins - 1));
    const auto gray = hn::Add(hn::ShiftRight<5>(loadLevels(luma + x)), hn::Set(di, kHueBins));
    const auto colorless = hn::RebindMask(di, hn::Lt(chroma, hn::Set(d, kLeastChroma)));
    hn::StoreU(hn::DemoteTo(Bytes(), hn::IfThenElse(colorless, gray, hue)), Bytes(), bins + x);
  }
}

void binOrientationRow(const std::uint8_t* luma, std::ptrdiff_t stride, int width,
                       std::uint8_t* bins) {
  const Ints d;
  for (int x = 0; x < width; x += int(hn::Lanes(d))) {
    const auto dx = hn::Sub(loadLevels(luma + x + 1), loadLevels(luma + x - 1));
    const auto dy = hn::Sub(loadLevels(luma + x + stride), loadLevels(luma + x - stride));
    const auto left = hn::IfThenElseZero(hn::Lt(dx, hn::Zero(d)), hn::Set(d, 4));
    const auto up = hn::IfThenElseZero(hn::Lt(dy, hn::Zero(d)), hn::Set(d, 2));
    const auto steep = hn::IfThenElseZero(hn::Lt(hn::Abs(dx), hn::Abs(dy)), hn::Set(d, 1));
    hn::StoreU(hn::DemoteTo(Bytes(), hn::Or(left, hn::Or(up, steep))), Bytes(), bins + x);
  }
}

/// The roots of `scale` times the sums of `terms` counts that lie `step` apart.
void rootsOfSums(const float* counts, int step, int terms, float scale, int length, float* roots) {
  const Floats d;
  for (int i = 0; i < length; i += int(hn::Lanes(d))) {
    auto sum = hn::Zero(d);
    for (int term = 0; term < terms; ++term)
      sum = hn::Add(sum, hn::LoadU(d, counts + i + term * step));
    hn::StoreU(hn::Sqrt(hn::Mul(sum, hn::Set(d, scale))), d, roots + i);
  }
}

void addProducts(Plane<const float> blocks, Plane<const float> reference, int bins, float weight,
                 Plane<float> scores) {
  const Floats d;
  for (int y = 0; y < scores.height; ++y) {
    for (int x = 0; x < scores.width; ++x) {
      auto sum = hn::Zero(d);
      for (int i = 0; i < reference.width; i += int(hn::Lanes(d))) {
        auto part = hn::Zero(d);
        for (int row = 0; row < reference.height; ++row) {
          part = hn::MulAdd(hn::LoadU(d, blocks.row(y + row) + x * bins + i),
                            hn::LoadU(d, reference.row(row) + i), part);
        }
        sum = hn::Add(sum, part);
      }
      scores.at(x, y) += weight * hn::GetLane(hn::SumOfLanes(d, sum));
    }
  }
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {

HWY_EXPORT(binColorRow);
HWY_EXPORT(binOrientationRow);
HWY_EXPORT(rootsOfSums);
HWY_EXPORT(addProducts);

void binColors(const Image<std::uint8_t>& luma, const Chroma& chroma, Image<std::uint8_t>& bins) {
  bins.resize(luma.size());
  const auto binRow = HWY_DYNAMIC_DISPATCH(binColorRow);
  for (int y = 0; y < bins.size().height; ++y)
    binRow(luma.row(y), chroma.blue.row(y), chroma.red.row(y), bins.size().width, bins.row(y));
}

void binOrientations(const Image<std::uint8_t>& luma, Image<std::uint8_t>& bins) {
  bins.resize({luma.size().width - 2, luma.size().height - 2});
  const auto binRow = HWY_DYNAMIC_DISPATCH(binOrientationRow);
  for (int y = 0; y < bins.size().height; ++y)
    binRow(luma.row(y + 1) + 1, luma.stride(), bins.size().width, bins.row(y));
}

void BlockHistograms::compute(const Image<std::uint8_t>& votes, Layout layout) {
  const int cells = votes.size().width / layout.cellPixels;
  const int blockPixels = layout.blockCells * layout.cellPixels;
  bins_ = layout.bins;
  side_ = cells - layout.blockCells + 1;
  roots_.resize({side_ * bins_, side_});
  // A histogram for each column of cells, over a band of one block's height that slides down.
  columns_.resize({cells * bins_, 1});
  float* columns = columns_.row(0);
  std::fill_n(columns, columns_.stride(), 0.0F);
  const auto count = [&](int y, float vote) {
    for (int pixel = 0; pixel < layout.cellPixels; ++pixel) {
      const std::uint8_t* row = votes.row(y) + pixel;
      for (int cell = 0; cell < cells; ++cell)
        columns[cell * layout.bins + row[cell * layout.cellPixels]] += vote;
    }
  };
  const auto roots = HWY_DYNAMIC_DISPATCH(rootsOfSums);
  for (int top = 0, y = 0; top < side_; ++top) {
    for (; y < top * layout.cellPixels + blockPixels; ++y) {
      count(y, 1);
      if (y >= blockPixels)
        count(y - blockPixels, -1);
    }
    roots(columns, bins_, layout.blockCells, 1.0F / float(blockPixels * blockPixels), side_ * bins_,
          roots_.row(top));
  }
}

void BlockHistograms::addSimilarity(const BlockHistograms& reference, float weight,
                                    Plane<float> scores) const {
  const auto add = HWY_DYNAMIC_DISPATCH(addProducts);
  add(roots_.plane(), reference.roots_.plane(), bins_,
      weight / float(reference.side_ * reference.side_), scores);
}

void BlockHistograms::blend(const BlockHistograms& other, float rate) {
  for (int y = 0; y < side_; ++y) {
    float* roots = roots_.row(y);
    const float* others = other.roots_.row(y);
    for (int i = 0; i < side_ * bins_; ++i)
      roots[i] =
          std::sqrt((1 - rate) * roots[i] * roots[i] + rate * others[i] * others[i] + kNegligible);
  }
}

}  // namespace spot::tracking
#endif
