// SPDX-License-Identifier: LGPL-2.1-or-later
// The search of a stream, frame after frame: all that spotdetect does, whatever it detects with.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "background/motion.h"
#include "scene/scene.h"
#include "search/change_history.h"
#include "search/detector.h"
#include "search/options.h"
#include "search/scan_plan.h"
#include "search/schedule.h"
#include "search/search_area.h"

namespace spot::search {

using Detectors = std::vector<std::unique_ptr<Detector>>;

/// Of the scan of one frame. Verification and searches inside other objects are not counted.
struct SearchCounts {
  std::int64_t windowsPossible = 0;
  std::int64_t windowsEvaluated = 0;
};

class Searcher {
 public:
  /// The detectors run in order. Throws Error if the options make no sense.
  Searcher(Detectors detectors, SearchOptions options);

  /// Adds what it finds to `scene`, which is in picture coordinates and keeps what it has. `motion`
  /// is null if the frame has none. The first frame of a shot is searched whole, unless it is late.
  SearchCounts search(const FrameContext& frame, const background::Motion* motion, Scene& scene);

  /// Forgets the stream so far, as after a seek.
  void restart();
  bool spreads() const { return schedule_.period() > Duration::zero(); }
  /// The next frame, if it is on time, gets all of the search that is outstanding.
  void finishCycle() { schedule_.finishCycle(); }

 private:
  using Regions = std::vector<std::vector<Box>>;  ///< For each of a detector's grids.

  void layOut(const Mapping& mapping);
  std::vector<Regions> changedNow();
  void skip(Duration elapsed, Scene& scene);
  void completeCoverage(const FrameBudget& budget, int leastSize, Coverage& coverage) const;

  Detectors detectors_;
  SearchOptions options_;

  // Made for one mapping.
  std::optional<Mapping> mapping_;
  SearchArea area_;
  SizeRange sizes_;
  std::vector<ScanPlan> plans_;  ///< One for each detector.

  Schedule schedule_;
  ChangeHistory changes_;
  std::vector<Object> latest_;  ///< For frames too late to search.
  Duration sinceLatest_{};
};

}  // namespace spot::search
