// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides where the window is in a frame from the frames after it.
#pragma once

#include <array>
#include <deque>

#include "framing/observer.h"
#include "framing/path.h"

namespace spot::framing {

/// For one shot. It holds no pixels, and everything is in picture coordinates.
class Planner {
 public:
  /// Only the size of `window` counts.
  Planner(Size picture, const BoxF& window);

  /// The frame after the newest, by a positive time. Without a `picture`, mouths are not watched.
  void push(Duration elapsed, const Scene& scene, const Selection& selection,
            const Picture* picture);

  size_t size() const { return frames_.size(); }
  /// From the oldest frame to the newest.
  Duration span() const { return frames_.back().time - frames_.front().time; }

  /// Takes out the oldest frame, and gives the window's centre in it. The shot is `complete` if no
  /// more frames are expected.
  PointF pop(bool complete);

 private:
  void confirmInEarlierFrames(const Candidate& candidate);
  void plan(bool complete);

  Observer observer_;
  std::deque<Observation> frames_;
  Subject subject_;  ///< Of the frame before the oldest.
  std::array<Path, 2> paths_;
  Duration plannedUntil_{};
  bool plannedWhole_ = false;
};

}  // namespace spot::framing
