// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"
#include "base/glide.h"
#include "render/steady_box.h"
#include "scene/scene.h"

namespace spot::render {

/// The objects that graphics follow, with what one frame cannot tell: how far each has faded in or
/// out, a box that does not tremble, and where it has been.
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
    SteadyBox steady;
    std::deque<Footprint> trail;  ///< Of the foot of the box, clear of a face. Oldest first.

    /// The fade, eased at both ends.
    float opacity() const { return eased(fade); }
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
