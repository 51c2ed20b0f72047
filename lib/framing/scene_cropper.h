// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves scenes into their windows, and loses nothing that redaction needs.
#pragma once

#include <deque>

#include "base/duration.h"
#include "scene/scene.h"

namespace spot::framing {

/// Redaction hides an object from before it is found until after it is last seen, and cannot if the
/// window has left it by then. So a frame also gets the objects that the frames around it show only
/// outside their windows, and those that lie just outside its own. None of these is confirmed, so
/// nothing else acts on them. No hard cut lies between the frames.
class SceneCropper {
 public:
  /// The frame after the newest. `window` is in the scene's coordinates.
  void push(Duration time, Scene scene, const Box& window);

  /// From the oldest frame to the newest.
  Duration span() const { return frames_.back().time - frames_[oldest_].time; }
  /// Takes out the oldest frame. `hold` is how far redaction looks, and zero if there is none.
  Scene pop(Duration hold);

 private:
  struct Held {
    Duration time{};
    Scene scene;
    Box window;
  };

  void addFromOtherFrames(Scene& scene) const;

  std::deque<Held> frames_;
  size_t oldest_ = 0;  ///< Those before it have been taken out.
};

}  // namespace spot::framing
