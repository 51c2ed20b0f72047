// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/cells.h"

#include <numeric>

#include "tracking/rates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/cells.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kChannels>;

/// Calls `visit(cell, lane, weight)` for each vector of each cell.
template <typename Visit>
HWY_INLINE void forEachVector(Taper taper, Visit&& visit) {
  const Floats d;
  size_t cell = 0;
  for (const float row : taper.rows) {
    for (const float column : taper.columns) {
      for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d))
        visit(cell, lane, hn::Set(d, row * column));
      ++cell;
    }
  }
}

float dotCells(const Cell* a, const Cell* b, size_t count) {
  const Floats d;
  auto sum = hn::Zero(d);
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d))
      sum = hn::Add(sum, hn::Mul(hn::Load(d, &a[i][lane]), hn::Load(d, &b[i][lane])));
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

void sumCells(const Cell* cells, Taper taper, Cell& sum) {
  const Floats d;
  for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
    const Cell* cell = cells;
    auto total = hn::Zero(d);
    for (const float row : taper.rows) {
      auto part = hn::Zero(d);
      for (const float column : taper.columns)
        part = hn::MulAdd(hn::Set(d, column), hn::Load(d, &(*cell++)[lane]), part);
      total = hn::MulAdd(hn::Set(d, row), part, total);
    }
    hn::Store(total, d, &sum[lane]);
  }
}

void taperCells(Cell* cells, const Cell& zero, Taper taper) {
  const Floats d;
  forEachVector(taper, [&](size_t i, size_t lane, auto weight) HWY_ATTR {
    const auto level = hn::Sub(hn::Load(d, &cells[i][lane]), hn::Load(d, &zero[lane]));
    hn::Store(hn::Mul(weight, level), d, &cells[i][lane]);
  });
}

void accumulateCells(Cell* cells, float keep, const Cell* added, Taper taper) {
  const Floats d;
  forEachVector(taper, [&](size_t i, size_t lane, auto weight) HWY_ATTR {
    const auto kept = hn::Mul(hn::Set(d, keep), hn::Load(d, &cells[i][lane]));
    const auto sum = hn::MulAdd(weight, hn::Load(d, &added[i][lane]), kept);
    const auto negligible = hn::Lt(hn::Abs(sum), hn::Set(d, kNegligible));
    hn::Store(hn::IfThenZeroElse(negligible, sum), d, &cells[i][lane]);
  });
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {

HWY_EXPORT(dotCells);
HWY_EXPORT(sumCells);
HWY_EXPORT(taperCells);
HWY_EXPORT(accumulateCells);

float dot(const Cells& a, const Cells& b) {
  return HWY_DYNAMIC_DISPATCH(dotCells)(a.data(), b.data(), a.size());
}

Cell weightedMean(const Cells& cells, Taper taper) {
  Cell mean{};
  HWY_DYNAMIC_DISPATCH(sumCells)(cells.data(), taper, mean);
  const float weight = std::reduce(taper.columns.begin(), taper.columns.end()) *
                       std::reduce(taper.rows.begin(), taper.rows.end());
  for (float& channel : mean)
    channel /= std::max(weight, kNegligible);
  return mean;
}

void applyTaper(Cells& cells, const Cell& zero, Taper taper) {
  HWY_DYNAMIC_DISPATCH(taperCells)(cells.data(), zero, taper);
}

void accumulate(Cells& cells, float keep, const Cells& added, Taper taper) {
  HWY_DYNAMIC_DISPATCH(accumulateCells)(cells.data(), keep, added.data(), taper);
}

}  // namespace spot::tracking
#endif
