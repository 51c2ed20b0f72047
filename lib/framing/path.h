// SPDX-License-Identifier: LGPL-2.1-or-later
// The window's path along one axis: rests, and eased moves between them.
#pragma once

#include <deque>
#include <optional>

#include "base/glide.h"
#include "framing/composition.h"

namespace spot::framing {

class Path {
 public:
  explicit Path(const Rail& rail) : rail_(rail) {}

  /// Finds the rests that cost least over `frames`, with the moves between them, by Viterbi's
  /// algorithm. Unless the shot is `complete`, the last frame is taken to last a while. Moves that
  /// have begun stand. The horizontal path comes first, and notes its rests in the frames.
  void plan(std::deque<Observation>& frames, bool complete);
  /// Moves on to `frame`, which was planned, and gives the window's centre in it.
  float advance(const Observation& frame);

  /// The plan cannot change for frames before this time.
  Duration settledUntil() const { return last_ ? last_->time : Duration{}; }

 private:
  /// The window should be at `place` from `time` on, and so halfway there at that time.
  struct Step {
    Duration time{};
    int place = 0;
  };

  Duration durationOfNextMove() const;

  Rail rail_;
  std::deque<Step> steps_;
  std::optional<Step> last_;  ///< The one that was begun last, or else the shot's opening.
  int lastDistance_ = 0;
  Glide center_;
};

}  // namespace spot::framing
