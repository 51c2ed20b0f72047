// SPDX-License-Identifier: LGPL-2.1-or-later
// Remembers where objects were, since a click comes after its frame has gone by.
#pragma once

#include <deque>
#include <optional>

#include "base/duration.h"
#include "base/geometry.h"
#include "scene/scene.h"
#include "scene/selection.h"

namespace spot::interaction {

class HotSpots {
 public:
  struct Still {
    Duration runningTime{};
    Duration streamTime{};
    Scene scene;

    /// The smallest shown object under `point`, so that a face can be picked within a body.
    std::optional<Object> objectAt(PointF point, const Selection& selection) const;
  };

  /// Frames and objects together. That is minutes of ordinary video, far more than queues hold.
  static constexpr size_t kMostRemembered = 50'000;

  void add(Still still);
  void clear();

  /// The frame nearest to `runningTime`, or the newest if that is not known. Null if there is none.
  const Still* onScreen(std::optional<Duration> runningTime) const;

 private:
  std::deque<Still> stills_;
  size_t remembered_ = 0;
};

/// The target that a drag marks out within a frame. One too small to be meant is a click, and gives
/// a square whose side is the share `clickSize` of the frame's shorter side.
BoxF draggedBox(PointF from, PointF to, Size frame, float clickSize);

}  // namespace spot::interaction
