// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/scan_plan.h"

#include <algorithm>
#include <map>

#include "search/segmentation.h"

namespace spot::search {

ScanPlan::ScanPlan(const std::vector<Grid>& grids, const SearchArea& area)
    : regions_(grids.size()) {
  std::map<float, std::int64_t> windowsOfScale;
  for (const Grid& grid : grids) {
    const std::int64_t windows = grid.windowsIn(grid.positions);
    windowsOfScale[grid.scale] += windows;
    windowsPossible_ += windows;
  }

  // Each scale gets a slice of the cycle in proportion to its windows, and never an empty one.
  std::map<float, ScanSlice> placeOfScale;
  const double spare = double(ScanSlice::kCycle - std::ssize(windowsOfScale));
  std::int64_t start = 0;
  for (const auto& [scale, windows] : windowsOfScale) {
    const auto length = 1 + std::int64_t(spare * double(windows) / double(windowsPossible_ + 1));
    placeOfScale[scale] = {start, length};
    start += length;
  }

  for (const Grid& grid : grids) {
    Layer& layer = layers_.emplace_back(Layer{grid, placeOfScale[grid.scale], {}});
    for (const Box& piece : area.pieces())
      layer.allowed.push_back(grid.positionsNear(toFloat(piece)));
  }
}

template <typename Visit>
void ScanPlan::Layer::forEachPart(const ScanSlice& slice, Visit visit) const {
  const Box& all = grid.positions;
  const auto rowAt = [&](std::int64_t point) {
    const std::int64_t into = std::clamp<std::int64_t>(point - place.start, 0, place.length);
    const auto row = int(into * all.height / place.length);
    return all.y + (row == all.height ? row : row / grid.bandRows * grid.bandRows);
  };
  const auto visitBetween = [&](std::int64_t from, std::int64_t to) {
    const Box rows = Box::between(all.x, rowAt(from), all.right(), rowAt(to));
    for (const Box& piece : allowed) {
      if (const Box part = intersection(rows, piece); !part.empty())
        visit(part);
    }
  };
  if (slice.whole()) {
    visitBetween(0, ScanSlice::kCycle);
    return;
  }
  visitBetween(slice.start, slice.start + slice.length);
  visitBetween(0, slice.start + slice.length - ScanSlice::kCycle);
}

std::span<const std::vector<Box>> ScanPlan::plan(const FrameBudget& budget,
                                                 const background::Motion* changes) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    std::vector<Box>& regions = regions_[i];
    regions.clear();
    layer.forEachPart(changes ? budget.refresh : budget.due,
                      [&](const Box& part) { regions.push_back(part); });
    if (changes) {
      layer.forEachPart(budget.due, [&](const Box& part) {
        appendChangedAreas(layer.grid, part, *changes, regions);
      });
    }
  }
  return regions_;
}

}  // namespace spot::search
