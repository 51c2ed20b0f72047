// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <tuple>

#include "cascade_detector/classes.h"
#include "cascade_detector/decoder.h"
#include "cascade_detector/exact_scan.h"

namespace spot::cascade_detector {

/// Gives the boxes of OpenCV's full scan. No result is kept from one frame to the next, since old
/// ones go stale; the windows around recent hits are evaluated again.
class ExactDecoder : public Decoder {
 public:
  /// `objectClass` must outlive it.
  ExactDecoder(const ObjectClass& objectClass, const Pyramid& pyramid, int minNeighbors)
      : objectClass_(objectClass), pyramid_(pyramid), minNeighbors_(minNeighbors) {}

  std::vector<ScanJob> jobs() const override { return exactScanJobs(objectClass_, pyramid_); }
  void prepare(const Picture& picture, std::span<ScanJob> jobs) const override;
  LabelCoverage decode(const search::FrameContext& frame, std::span<const ScanJob> jobs,
                       std::span<const Hit> hits, std::vector<Object>& objects) override;
  void forget() override;

 private:
  struct RecentHit {
    const Cascade* cascade = nullptr;
    Box window;
    Duration age{};
  };
  /// A scan, and a cell of its positions. One hit stands for all the hits in a cell.
  using Cell = std::tuple<int, int, int>;

  const ObjectClass& objectClass_;
  Pyramid pyramid_;
  int minNeighbors_;
  std::map<Cell, RecentHit> recentHits_;
};

}  // namespace spot::cascade_detector
