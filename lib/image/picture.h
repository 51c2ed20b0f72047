// SPDX-License-Identifier: LGPL-2.1-or-later
// The one thing that analysis sees of a frame. Formats, range, interlacing, cropping, pixel aspect
// and rotation end here.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/mapping.h"
#include "image/plane.h"

namespace spot {

/// Full-range BT.601 colour differences, with 128 for grey, whatever the frame's own colorimetry.
struct Chroma {
  Image<std::uint8_t> blue;
  Image<std::uint8_t> red;
};

/// Upright, cropped, progressive, with square pixels. The frame's memory must outlive it.
class Picture {
 public:
  using SharedLuma = std::shared_ptr<const Image<std::uint8_t>>;
  /// Gives a picture's luma when it cannot be a view: one made earlier, or one from makeLuma().
  using LumaSource = std::function<SharedLuma(const Picture&)>;

  /// Costs nothing that grows with the frame. Throws Error if a side is past kLongestSide.
  explicit Picture(const Frame& frame, LumaSource source = {});
  explicit Picture(LumaPlane gray) : Picture(Frame::gray(gray)) {}

  Size size() const { return mapping_.pictureSize(); }
  const Mapping& mapping() const { return mapping_; }
  bool hasColor() const { return frame_.model != ColorModel::Gray; }

  /// The whole picture's luma: a view of the frame where its format allows, else made by the first
  /// call, which must not race with another.
  LumaPlane luma() const;
  /// The levels of luma(): 16..235 where the frame's are.
  Range lumaRange() const { return frame_.range; }
  void makeLuma(Image<std::uint8_t>& luma) const;

  /// Resamples `window` to the size that `out` already has, as full-range luma, straight from the
  /// frame's own planes. Outside the picture its edge repeats. The cost follows the size of `out`,
  /// not of the window or the frame. Any number of threads may sample at once.
  void sampleLuma(const BoxF& window, Image<std::uint8_t>& out) const;
  /// The same for colour, to `size`. A picture without colour gives grey.
  void sampleChroma(const BoxF& window, Size size, Chroma& out) const;

  /// A view of the same frame, with `turn` applied to this picture.
  Picture turned(Orientation turn) const;

 private:
  friend class BgrSampler;

  Frame frame_;
  Mapping mapping_;
  LumaSource source_;
  mutable SharedLuma luma_;
};

}  // namespace spot
