// SPDX-License-Identifier: LGPL-2.1-or-later
// When to search. All windows of all sizes lie in a ring, and the search goes round it in cycles.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "base/duration.h"

namespace spot::search {

/// A stretch of the ring. It starts below kCycle and may run over the ring's end.
struct ScanSlice {
  static constexpr std::int64_t kCycle = 1 << 24;

  std::int64_t start = 0;
  std::int64_t length = 0;

  bool whole() const { return length >= kCycle; }
};

/// One frame's share of the search.
struct FrameBudget {
  ScanSlice due;      ///< To be searched where the picture has changed.
  ScanSlice refresh;  ///< The part of `due` to be searched whether it has changed or not.
  /// Changes in this many frames, counting back from this one, are news to the windows of `due`.
  /// Absent if some of them have never been searched.
  std::optional<int> unseenFrames;
  /// As LabelCoverage::lag, once this share is done.
  std::optional<Duration> lag;
};

class Schedule {
 public:
  /// A cycle takes `period`; zero is a cycle on every frame. Drift too slow to count as change is
  /// caught within `refreshPeriod`.
  Schedule(Duration period, Duration refreshPeriod)
      : period_(period), refreshPeriod_(refreshPeriod) {}

  Duration period() const { return period_; }
  /// The next frame's share is a whole cycle, if it is on time.
  void finishCycle() { finishing_ = true; }

  /// Forgets what has been searched, as at the start of a shot.
  void restart() { *this = Schedule(period_, refreshPeriod_); }

  /// The share of a frame that comes `elapsed` after the one before.
  FrameBudget next(Duration elapsed, Pace pace);

 private:
  /// A frame that moved the search on.
  struct Visit {
    std::int64_t reached = 0;
    std::int64_t frame = 0;
    Duration time{};
  };

  std::int64_t stride(Duration elapsed, Pace pace) const;
  ScanSlice refreshWithin(const ScanSlice& due, Duration elapsed);
  /// The visit to the windows that have waited longest, if all have had one.
  std::optional<Visit> oldestVisit() const;

  Duration period_;
  Duration refreshPeriod_;
  bool finishing_ = false;
  Duration now_{};
  std::int64_t frame_ = 0;
  std::int64_t reached_ = 0;
  std::int64_t skippedAt_ = 0;  ///< Where the search was when it last passed over a frame.
  std::int64_t refreshAt_ = 0;
  std::int64_t refreshOwed_ = 0;
  std::deque<Visit> visits_;  ///< Those of the last cycle.
};

}  // namespace spot::search
