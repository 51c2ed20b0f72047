// SPDX-License-Identifier: LGPL-2.1-or-later
// Boxes that were given for only some frames, each under the id of its object.
#pragma once

#include <map>
#include <vector>

#include "scene/scene.h"

namespace spot {

/// Where a frame lies on an object's way from one of its keyframes to the next.
struct Span {
  Object from;  ///< Without a parent or landmarks.
  TrackId parent = TrackId::None;
  BoxF to;
  float progress = 0;   ///< From 0, at `from`, to below 1.
  bool absent = false;  ///< This frame is known not to show it.

  /// Where it is if it moves evenly and in a straight line.
  BoxF interpolated() const;
};

/// A `position` counts frames, and may lie between two.
class Keyframes {
 public:
  /// What the user may not have meant.
  struct Oddities {
    bool noId = false;  ///< An object has no id of its own, and was left out.
    /// One that has a label or a name at one keyframe, and another or none at the next.
    TrackId renamed = TrackId::None;
  };

  /// Positions must rise. A scene without a size is in the pixels of any frame.
  void add(double position, const Scene& scene);
  const Oddities& oddities() const { return oddities_; }

  /// In the order of their ids, and in a frame of `size`.
  std::vector<Span> spansAt(double position, Size size) const;

 private:
  struct Keyframe {
    double position = 0;
    Size size;
    Object object;
    TrackId parent = TrackId::None;
  };

  std::map<TrackId, std::vector<Keyframe>> tracks_;
  Oddities oddities_;
};

}  // namespace spot
