// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "cascade/scanner.h"
#include "cascade_detector/classes.h"
#include "cascade_detector/tilt.h"
#include "search/detector.h"

namespace spot::cascade_detector {

/// Scans a thumbnail for the close-ups that the scan of the picture cannot see: those that lean,
/// and those that the picture's edge cuts off.
class ThumbnailScanner {
 public:
  /// `objectClass` must outlive it.
  explicit ThumbnailScanner(const ObjectClass& objectClass) : objectClass_(objectClass) {}

  /// The tilts to scan on this frame: all at the start of a shot, and then each in its turn.
  std::vector<Tilt> due(const search::FrameContext& frame);
  /// The hits' boxes are in picture coordinates.
  std::vector<Hit> scan(const search::FrameContext& frame, Tilt tilt);
  /// Those of the last scan.
  std::span<const ScanJob> jobs() const { return jobs_; }
  void restart() { scans_ = 0; }

 private:
  const ObjectClass& objectClass_;
  int scans_ = 0;
  Duration sinceScan_{};
  Image<std::uint8_t> thumbnail_;
  Image<std::uint8_t> righted_;
  std::vector<ScanJob> jobs_;
  Scanner scanner_;
};

}  // namespace spot::cascade_detector
