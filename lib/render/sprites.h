// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes and reshapes the sprites that an overlay is built from.
#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "image/blend.h"
#include "image/frame.h"

namespace spot::render {

/// 0xAARRGGBB, not premultiplied, as GStreamer's colour properties are.
using Color = std::uint32_t;

/// A sprite's pixel of `color`, over the share `coverage` of its area.
std::uint32_t premultiplied(Color color, float coverage = 1);

/// All of `sprite`, with its top left corner at (x, y).
Layer layerOf(SharedSprite sprite, int x, int y, float opacity = 1);

/// Translucent rectangles of one colour, up to a frame's width.
class Tint {
 public:
  Tint(Color color, int frameWidth);

  /// `box` must be within the frame.
  Layer over(const Box& box) const;

 private:
  SharedSprite row_;
};

/// Rounded outlines of one colour, with a dark edge that sets them off from any picture. All are
/// cut from one sprite, so a box costs no drawing.
class Outline {
 public:
  /// `thickness` is in rows; `pixelAspect` makes the sides look as thick.
  Outline(Color color, int thickness, float pixelAspect, int frameWidth);

  /// `box` must be within the frame. The line lies inside it.
  void addTo(std::vector<Layer>& layers, const Box& box) const;

 private:
  Size corner_;
  int side_;  ///< The columns that an upright side fills.
  SharedSprite sprite_;
};

/// A line with round ends, `radius` rows thick on either side.
Layer stroke(PointF from, PointF to, float radius, float pixelAspect, Color color);

/// An upright sprite as it must lie in a frame of that orientation.
Sprite turned(SpriteView upright, Orientation orientation);

}  // namespace spot::render
