// SPDX-License-Identifier: LGPL-2.1-or-later
// The search of a stream, frame after frame: all that spotdetect does.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "background/motion.h"
#include "scene/scene.h"
#include "search/change_history.h"
#include "search/finder.h"
#include "search/kinds.h"
#include "search/options.h"
#include "search/parts.h"
#include "search/schedule.h"
#include "search/search_area.h"
#include "search/sweep_plan.h"

namespace spot::search {

/// Of the sweep over one frame. Close looks and searches inside other objects are not counted.
struct SearchCounts {
  std::int64_t windowsPossible = 0;
  std::int64_t windowsEvaluated = 0;
};

class Searcher {
 public:
  /// Throws Error if the options make no sense.
  Searcher(std::vector<Kind> kinds, SearchOptions options);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  /// Adds what it finds to `scene`, which is in picture coordinates and keeps what it has. `motion`
  /// is null if the frame has none. The first frame of a shot is searched whole, unless it is late.
  SearchCounts search(const Moment& moment, const background::Motion* motion, Scene& scene);

  /// Forgets the stream so far, as after a seek.
  void restart();

  const SearchOptions& options() const { return options_; }

 private:
  void layOut(const Mapping& mapping);
  Scene job(const Moment& moment, const Turn& turn, SearchCounts& counts);
  void addParts(const Moment& moment, Scene& scene);
  void addCoverage(const Scene& own, Scene& scene);

  const std::vector<Kind> kinds_;
  const SearchOptions options_;

  // Made for one mapping.
  std::optional<Mapping> mapping_;
  SearchArea area_;
  std::vector<std::unique_ptr<Finder>> finders_;
  std::optional<SweepPlan> plan_;

  Schedule schedule_;
  ChangeHistory changes_;
  std::vector<Object> latest_;  ///< For frames too late to look at.
  Duration sinceLatest_{};
  bool detectorUpstream_ = false;

  cascade::Scanner scanner_;
  PartFinder partFinder_;
};

}  // namespace spot::search
