// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>

#include "base/geometry.h"
#include "image/blend.h"
#include "image/frame.h"
#include "image/mapping.h"
#include "render/sprites.h"

namespace spot::render {

/// The frame as the viewer sees it, for laying out graphics. Canvas coordinates are the frame's own
/// pixels turned upright, so a sprite goes from one to the other without resampling.
class Canvas {
 public:
  Canvas() = default;
  Canvas(Size frame, double pixelAspect, Orientation orientation)
      : mapping_(frame, 1, orientation), frameAspect_(float(pixelAspect)) {}

  Size frameSize() const { return mapping_.frameSize(); }
  float frameAspect() const { return frameAspect_; }
  Size size() const { return mapping_.pictureSize(); }
  /// The width of a pixel of the canvas over its height.
  float aspect() const {
    return mapping_.orientation().transpose ? 1 / frameAspect_ : frameAspect_;
  }
  /// In rows. Lines and letters are sized by it, so they look alike at every resolution.
  float shortSide() const { return std::min(float(size().height), float(size().width) * aspect()); }

  BoxF fromFrame(const BoxF& box) const { return mapping_.toPicture(box); }

  SharedSprite toFrame(Sprite upright) const {
    const Orientation turn = mapping_.orientation();
    return std::make_shared<Sprite>(turn == Orientation{} ? std::move(upright)
                                                          : turned(upright.plane(), turn));
  }

  /// Puts a sprite from toFrame() where the viewer sees it at `box`.
  Layer place(SharedSprite sprite, const Box& box, float opacity = 1) const {
    const Box inFrame = rounded(mapping_.toFrame(toFloat(box)));
    return layerOf(std::move(sprite), inFrame.x, inFrame.y, opacity);
  }

  bool operator==(const Canvas&) const = default;

 private:
  Mapping mapping_;
  float frameAspect_ = 1;
};

}  // namespace spot::render
