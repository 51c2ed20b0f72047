// SPDX-License-Identifier: LGPL-2.1-or-later
// Lays graphics over a frame of any format, at a cost that follows their area, not the frame's.
#pragma once

#include <cstdint>
#include <memory>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/plane.h"
#include "image/samples.h"

namespace spot {

/// 0xAARRGGBB with premultiplied alpha, as Cairo and GStreamer's overlays have it.
using Sprite = Image<std::uint32_t>;
using SpriteView = Plane<const std::uint32_t>;
using SharedSprite = std::shared_ptr<const Sprite>;

/// A piece of a sprite, placed on a frame.
struct Layer {
  SharedSprite owner;
  SpriteView pixels;  ///< A stride of zero repeats one row.
  int x = 0;
  int y = 0;
  float opacity = 1;

  Box box() const { return {x, y, pixels.width, pixels.height}; }
  /// The part within `bounds`, which may be empty.
  Layer clipped(const Box& bounds) const;
};

class Blender {
 public:
  /// A transparent pixel changes nothing. A chroma sample takes the mean of the pixels it colours.
  void blend(const Frame& frame, const Layer& layer);

 private:
  SpriteView subsampled(const ChannelSamples& channel, const Box& block, const Layer& layer);

  Samples samples_;
  Sprite padded_;
  Sprite subsampled_;
};

}  // namespace spot
