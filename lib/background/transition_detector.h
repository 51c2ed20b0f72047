// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <optional>

#include "background/wipes.h"
#include "base/duration.h"

namespace spot::background {

/// Finds dissolves and wipes while they run. It keeps the last few pictures at each of several
/// time scales, so that one of its windows holds a good part of a transition of any length.
class TransitionDetector {
 public:
  /// True once for each transition. All textures since reset() are of one size of thumbnail.
  bool startsShot(const Textures& textures, Duration elapsed);
  /// The last transition may not have ended yet.
  bool underWay() const;
  void reset();

 private:
  static constexpr int kSteps = kWipeSteps;  ///< In a window.

  struct Interval {
    Duration start{};
    Duration end{};
  };

  /// The oldest picture comes first.
  struct Window {
    std::array<Textures, kSteps + 1> pictures;
    std::array<Duration, kSteps + 1> times{};
    int filled = 0;  ///< From the end.

    void push(const Textures& textures, Duration time);
  };

  std::array<Window, 4> windows_;
  Duration now_{};
  std::optional<Interval> lastSeen_;  ///< The pictures that last showed a transition.
};

}  // namespace spot::background
