// SPDX-License-Identifier: LGPL-2.1-or-later
// The shapes of masks, and which samples of a frame they touch.
#pragma once

#include "base/geometry.h"
#include "image/samples.h"

namespace spot::redaction {

/// An oval is the upright ellipse that is inscribed in its box.
enum class Shape { Box, Oval };

/// What the user asks for. Auto is an oval for a face, and a box for anything else.
enum class ShapeChoice { Auto, Oval, Box };

struct Mask {
  BoxF area;  ///< May reach past the frame, which then cuts the shape and does not squeeze it.
  Shape shape = Shape::Box;
};

/// The samples of `channel` that colour any visible part of `area`.
Box blockUnder(const BoxF& area, const ChannelSamples& channel);

/// From the middle of an oval to the nearest pixel that a column of samples colours, in radii.
float radiiAcross(const BoxF& oval, const ChannelSamples& channel, int x);
/// The same for a row. The oval touches a sample if the squares of the two add up to 1 at most.
float radiiDown(const BoxF& oval, const ChannelSamples& channel, int y);

/// Writes those of the `samples` for `block` that the mask touches.
void writeWithin(const Mask& mask, const ChannelSamples& channel, const Box& block,
                 Plane<const std::uint16_t> samples);

}  // namespace spot::redaction
