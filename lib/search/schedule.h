// SPDX-License-Identifier: LGPL-2.1-or-later
// When to look. All windows of all sizes lie in a ring, and the search goes round it in laps.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "base/duration.h"

namespace spot::search {

/// A stretch of the ring. It starts below kLap and may run over the ring's end.
struct Arc {
  static constexpr std::int64_t kLap = 1 << 24;

  std::int64_t start = 0;
  std::int64_t length = 0;

  bool whole() const { return length >= kLap; }
};

/// One frame's share of the search.
struct Turn {
  Arc due;      ///< To be searched where the picture has changed.
  Arc refresh;  ///< The part of `due` to be searched whether it has changed or not.
  /// Changes in this many frames, counting back from this one, are news to the windows of `due`.
  /// Absent if some of them have never been searched.
  std::optional<int> unseenFrames;
  /// As Scene::searchLag, once the turn is done.
  std::optional<Duration> lag;
};

class Schedule {
 public:
  /// Drift too slow to count as change is caught within this time.
  static constexpr Duration kRefreshPeriod = std::chrono::seconds(1);

  /// A lap takes `period`; zero is a lap on every frame.
  explicit Schedule(Duration period) : period_(period) {}

  /// Forgets what has been searched, as at the start of a shot.
  void restart() { *this = Schedule(period_); }

  /// The share of a frame that comes `elapsed` after the one before.
  Turn next(Duration elapsed, Pace pace);

 private:
  /// A frame that moved the search on.
  struct Visit {
    std::int64_t reached = 0;
    std::int64_t frame = 0;
    Duration time{};
  };

  std::int64_t stride(Duration elapsed, Pace pace) const;
  Arc refreshWithin(const Arc& due, Duration elapsed);
  /// The visit to the windows that have waited longest, if all have had one.
  std::optional<Visit> oldestVisit() const;

  Duration period_;
  Duration now_{};
  std::int64_t frame_ = 0;
  std::int64_t reached_ = 0;
  std::int64_t refreshAt_ = 0;
  std::int64_t refreshOwed_ = 0;
  std::deque<Visit> visits_;  ///< Those of the last lap.
};

}  // namespace spot::search
