// SPDX-License-Identifier: LGPL-2.1-or-later
// The window's size, and its place in whole samples.
#pragma once

#include <optional>
#include <string_view>

#include "base/geometry.h"

namespace spot::framing {

/// Reads "9/16", "9:16", "9x16" or "0.5625", the same in every locale. A blank text gives none.
/// Throws Error.
std::optional<double> parseAspect(std::string_view text);

struct WindowShape {
  std::optional<double> aspect;  ///< Width over height as it is shown; the frame's own if absent.
  double zoom = 1;

  bool operator==(const WindowShape&) const = default;
};

/// What the window's size depends on in a stream.
struct Raster {
  Size size;
  double pixelAspect = 1;
  bool interlaced = false;
  bool transposed = false;  ///< It is shown after a quarter turn.
};

/// In the frame's pixels. Sides are even, as encoders need them, and so is each field's height.
Size windowSize(const WindowShape& shape, const Raster& raster);

/// The window within `frame` whose centre is nearest to `center`, with its corner on a multiple of
/// `grid`.
Box windowAround(PointF center, Size window, Size frame, Size grid);

/// From the frame's coordinates to the window's.
inline BoxF inWindow(const BoxF& box, const Box& window) {
  return {box.x - float(window.x), box.y - float(window.y), box.width, box.height};
}

}  // namespace spot::framing
