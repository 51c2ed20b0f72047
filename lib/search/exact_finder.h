// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <tuple>

#include "search/detection.h"
#include "search/finder.h"
#include "search/kinds.h"

namespace spot::search {

/// Gives the boxes of OpenCV's full scan. No verdict is kept from one frame to the next, since old
/// ones go stale; the windows around recent hits are evaluated again.
class ExactFinder : public Finder {
 public:
  /// `kind` must outlive it.
  ExactFinder(const Kind& kind, const Pyramid& pyramid, int minNeighbors)
      : kind_(kind), pyramid_(pyramid), minNeighbors_(minNeighbors) {}

  std::vector<cascade::ScanJob> jobs() const override { return exactScanJobs(kind_, pyramid_); }
  void prepare(const Picture& picture, SweepPlan& plan) const override;
  void conclude(const Moment& moment, std::span<const cascade::ScanJob> jobs,
                std::span<const cascade::Hit> hits, Scene& scene) override;
  void forget() override;

 private:
  /// A recent hit.
  struct Lead {
    const cascade::Cascade* cascade = nullptr;
    Box window;
    Duration age{};
  };
  /// A sweep, and a cell of its positions. One lead stands for all the hits in a cell.
  using Cell = std::tuple<int, int, int>;

  const Kind& kind_;
  Pyramid pyramid_;
  int minNeighbors_;
  std::map<Cell, Lead> leads_;
};

}  // namespace spot::search
