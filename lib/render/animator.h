// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"
#include "scene/scene.h"

namespace spot::render {

/// The objects that graphics follow, with what one frame cannot tell: how far each has faded in or
/// out, a size that does not tremble, and where it has been.
class Animator {
 public:
  struct Footprint {
    PointF point;
    Duration time;
  };

  struct State {
    Object object;        ///< As last seen.
    bool present = true;  ///< False while it fades out.
    float fade = 0;       ///< Rises and falls evenly, in 0..1.
    BoxF steadyBox;       ///< The object's centre, with a size that follows only real change.
    std::deque<Footprint> trail;  ///< Of the foot of the box, clear of a face. Oldest first.

    /// The fade, eased at both ends.
    float opacity() const { return fade * fade * (3 - 2 * fade); }
  };

  struct Timing {
    Duration fade{};
    Duration trail{};
  };

  /// Moves on by `elapsed` to a frame that shows `objects`. One without an id cannot be followed,
  /// and so is there in full for this frame alone.
  void advance(const std::vector<Object>& objects, Duration elapsed, Timing timing);
  /// Graphics cut with the picture: none lingers, and those of the next frame do not fade in.
  void cut();

  /// In order of id, so that overlapping graphics keep their order.
  const std::vector<State>& states() const { return states_; }
  Duration now() const { return now_; }

 private:
  std::vector<State> states_;
  Duration now_{};
  bool opening_ = true;
};

}  // namespace spot::render
