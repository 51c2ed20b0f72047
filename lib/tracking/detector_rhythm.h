// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <array>

#include "base/duration.h"

namespace spot::tracking {

/// Tells "found nothing" from "did not look" for a detector that does not say which, such as one
/// that runs on every 25th frame, by how often it has been heard from.
class DetectorRhythm {
 public:
  DetectorRhythm() { intervals_.fill(kLongestInterval); }

  /// Whether the detector looked at the next frame, in which it `found` something or not.
  bool looked(bool found, Duration elapsed) {
    sinceFound_ += elapsed;
    sinceLooked_ += elapsed;
    if (found) {
      if (heard_)
        intervals_[next_++ % intervals_.size()] = sinceFound_;
      heard_ = true;
      sinceFound_ = {};
    } else if (sinceLooked_ + elapsed / 2 < expectedInterval()) {
      return false;
    }
    sinceLooked_ = {};
    return true;
  }

  /// The detector's interval once it has kept to it twice running, else zero.
  Duration steadyInterval() const {
    const Duration last = intervals_[(next_ - 1) % intervals_.size()];
    const Duration before = intervals_[(next_ - 2) % intervals_.size()];
    const bool steady = std::chrono::abs(last - before) < last / 10;
    return steady && next_ >= 2 ? last : Duration{};
  }

 private:
  /// A longer silence is taken for a look that found nothing, unless it is the detector's habit.
  static constexpr Duration kLongestInterval = std::chrono::milliseconds(1500);

  Duration expectedInterval() const {
    const Duration steady = steadyInterval();
    return steady > kLongestInterval ? steady
                                     : std::min(std::ranges::min(intervals_), kLongestInterval);
  }

  std::array<Duration, 8> intervals_;  ///< Between the latest frames with detections.
  size_t next_ = 0;
  bool heard_ = false;
  Duration sinceFound_{};
  Duration sinceLooked_{};
};

}  // namespace spot::tracking
