// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <vector>

#include "base/geometry.h"
#include "scene/scene.h"

namespace spot::render {

/// The middle 90 % of each side.
Box titleSafeArea(Size picture);

/// Keeps the captions of a frame off each other. Those that are placed first have the right of way.
class CaptionLayout {
 public:
  void startFrame(const Box& bounds);
  /// `wanted` if that is free, or else a free place that is near it, near the caption's place in
  /// the frame before, and still by its `object`. Empty if there is none.
  Box place(TrackId id, const Box& wanted, const BoxF& object);

 private:
  Box nearestFree(const Box& wanted, const Box& before, const BoxF& object) const;

  Box bounds_;
  std::vector<Box> taken_;
  std::map<TrackId, Box> displaced_;
  std::map<TrackId, Box> displacedBefore_;
};

}  // namespace spot::render
