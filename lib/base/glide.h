// SPDX-License-Identifier: LGPL-2.1-or-later
// How a camera operator, or a graphic, moves: not at all, and then in one eased move.
#pragma once

#include <vector>

#include "base/duration.h"

namespace spot {

/// Rises from 0 to 1 as `share` does, and is level at both ends.
inline float eased(float share) { return share * share * (3 - 2 * share); }

/// A value that rests until it is given a goal, eases there, and is then exactly at rest again.
/// Moves that overlap add up, so a new goal never makes the speed jump.
class Glide {
 public:
  explicit Glide(float value = 0) : goal_(value) {}

  float value() const;
  float goal() const { return goal_; }
  bool resting() const { return moves_.empty(); }
  /// Whether heading for `goal` would turn back after less than `pause` at rest.
  bool reverses(float goal, Duration pause) const;

  /// `duration` must be positive.
  void moveTo(float goal, Duration duration);
  void advance(Duration elapsed);

 private:
  struct Move {
    float distance = 0;
    Duration start{};
    Duration duration{};
  };

  float goal_;
  float lastDistance_ = 0;
  Duration now_{};
  Duration arrival_{};
  std::vector<Move> moves_;
};

}  // namespace spot
