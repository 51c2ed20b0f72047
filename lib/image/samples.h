// SPDX-License-Identifier: LGPL-2.1-or-later
// Drawing is written once, for plain 16-bit samples. This is where it meets the formats.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/plane.h"

namespace spot {

using Samples = Image<std::uint16_t>;

/// A channel's sample for a colour is `zero` plus these times its red, green and blue in 0..1,
/// where 1 is the frame's white.
struct ColorWeights {
  float red = 0;
  float green = 0;
  float blue = 0;
};

/// The columns of one row, from `from` up to `to`, which is no less.
struct RowRun {
  int from = 0;
  int to = 0;
};

/// One channel of a frame, read and written in blocks. A block counts in the channel's own stored
/// samples; "pixels" are frame coordinates.
class ChannelSamples {
 public:
  static int countIn(const Frame& frame) { return frame.model == ColorModel::Gray ? 1 : 3; }

  /// The frame must outlive this.
  ChannelSamples(const Frame& frame, int index);

  /// The samples that colour any visible pixel of `pixels`.
  Box blockOf(const Box& pixels) const;
  /// Pixels to a sample, across and down.
  Size pitch() const { return {1 << channel_.xShift, 1 << channel_.yShift}; }
  /// The first column of pixels that a column of samples colours.
  int pixelColumn(int x) const { return (x << channel_.xShift) - frame_.crop.x; }
  /// The first and last row of pixels that a row of samples colours. Interlaced 4:2:0 chroma
  /// belongs to one field, so its two rows are not neighbours.
  std::array<int, 2> pixelRows(int y) const;
  /// The middle of the pixels that a sample colours.
  PointF centerOf(int x, int y) const;

  bool isChroma() const { return frame_.model == ColorModel::Yuv && index_ > 0; }
  /// The sample for black.
  float zero() const;
  /// From the least sample within the frame's range to the greatest.
  float span() const;
  /// From black to the frame's white.
  float white() const { return span() * frame_.white; }
  float largest() const { return float((1 << frame_.depth) - 1); }
  ColorWeights weights() const;

  /// Resizes `samples` to the block.
  void read(const Box& block, Samples& samples) const;
  /// Changes no other bit of the frame. `samples` must be padded as an Image is.
  /// With `runs`, one for each row and all within the block, it writes only those.
  void write(const Box& block, Plane<const std::uint16_t> samples,
             std::span<const RowRun> runs = {}) const;

 private:
  bool splitByField() const { return channel_.yShift == 1 && frame_.field != Field::Both; }

  const Frame& frame_;
  const Channel& channel_;
  int index_;
};

}  // namespace spot
