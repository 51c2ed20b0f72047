// SPDX-License-Identifier: LGPL-2.1-or-later
// Where to search: turns a frame's share of the search into rectangles of window positions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "background/motion.h"
#include "base/grid.h"
#include "search/schedule.h"
#include "search/search_area.h"

namespace spot::search {

class ScanPlan {
 public:
  ScanPlan(const std::vector<Grid>& grids, const SearchArea& area);

  /// The regions of each grid for a new frame, valid until the next call. `changes` is null if
  /// anything may have changed.
  std::span<const std::vector<Box>> plan(const FrameBudget& budget,
                                         const background::Motion* changes);

  bool empty() const { return layers_.empty(); }
  std::int64_t windowsPossible() const { return windowsPossible_; }

 private:
  struct Layer {
    Grid grid;
    ScanSlice place;           ///< Grids of one scale share a place, and so their pyramid level.
    std::vector<Box> allowed;  ///< The positions that the search area leaves.

    /// Calls `visit` with each rectangle of the allowed positions that lies in `slice`.
    template <typename Visit>
    void forEachPart(const ScanSlice& slice, Visit visit) const;
  };

  std::vector<Layer> layers_;
  std::vector<std::vector<Box>> regions_;  ///< One list for each layer.
  std::int64_t windowsPossible_ = 0;
};

}  // namespace spot::search
