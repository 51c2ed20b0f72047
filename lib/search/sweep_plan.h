// SPDX-License-Identifier: LGPL-2.1-or-later
// Where to look: turns a frame's share of the search into rectangles of window positions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "background/motion.h"
#include "cascade/scanner.h"
#include "search/schedule.h"
#include "search/search_area.h"

namespace spot::search {

class SweepPlan {
 public:
  /// `sweeps` are all the cascades and levels there are to search. Their areas are ignored.
  SweepPlan(std::vector<cascade::ScanJob> jobs, const SearchArea& area);

  /// Plans a new frame. `changes` is null if anything may have changed.
  void plan(const Turn& turn, const background::Motion* changes);
  /// Adds the windows of `cascade` that could be grouped with `window`, or with what it shows once
  /// that has moved a little.
  void addAround(const cascade::Cascade& cascade, const Box& window);
  void setLeastDeviation(const cascade::Cascade& cascade, float deviation);

  std::span<const cascade::ScanJob> jobs() const { return jobs_; }
  std::int64_t windowsPossible() const { return windowsPossible_; }

 private:
  struct Layer {
    Arc place;                 ///< Sweeps of one scale share a place, and so their pyramid level.
    std::vector<Box> allowed;  ///< The positions that the search area leaves.
  };

  /// Calls `visit` with each rectangle of a sweep's allowed positions that lies in `arc`.
  template <typename Visit>
  void forEachPart(size_t job, const Arc& arc, Visit visit) const;

  std::vector<cascade::ScanJob> jobs_;
  std::vector<Layer> layers_;  ///< One for each sweep.
  std::int64_t windowsPossible_ = 0;
  bool complete_ = false;  ///< This frame has every window already.
};

}  // namespace spot::search
