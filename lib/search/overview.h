// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "cascade/scanner.h"
#include "search/finder.h"
#include "search/kinds.h"
#include "search/tilt.h"

namespace spot::search {

/// Sweeps a thumbnail for the close-ups that the sweep of the picture cannot see: those that lean,
/// and those that the picture's edge cuts off.
class Overview {
 public:
  /// `kind` must outlive it.
  explicit Overview(const Kind& kind) : kind_(kind) {}

  /// The tilts to scan on this frame: all at the start of a shot, and then each in its turn.
  std::vector<Tilt> due(const Moment& moment);
  /// The hits' boxes are in picture coordinates.
  std::vector<cascade::Hit> scan(const Moment& moment, Tilt tilt);
  /// Those of the last scan.
  std::span<const cascade::ScanJob> jobs() const { return jobs_; }
  void restart() { turns_ = 0; }

 private:
  const Kind& kind_;
  int turns_ = 0;
  Duration sinceTurn_{};
  Image<std::uint8_t> thumbnail_;
  Image<std::uint8_t> righted_;
  std::vector<cascade::ScanJob> jobs_;
  cascade::Scanner scanner_;
};

}  // namespace spot::search
