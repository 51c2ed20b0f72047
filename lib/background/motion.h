// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <memory>

#include "base/geometry.h"
#include "image/plane.h"

namespace spot::background {

/// What changed in one picture: the immutable payload of the motion meta. Copies share the memory.
struct Motion {
  static constexpr int kBlockSide = 8;

  /// A reader that saw the same source's previous sequence number, at its own picture's size, has
  /// missed no change. Anything else means dropped or rescaled frames, a restart, or a gradual
  /// transition, which may be too slow to show in the counts.
  std::uint64_t source = 0;
  std::uint64_t sequence = 0;
  Size size;  ///< Of the picture.

  bool cut = false;      ///< The picture starts a new shot.
  bool gradual = false;  ///< The cut is a dissolve, a wipe or a fade.

  Plane<const std::uint8_t> counts;     ///< Changed pixels in each block.
  Plane<const std::uint32_t> integral;  ///< Of counts, after a row and a column of zeros.
  Plane<const std::uint8_t> mask;       ///< 255 for a changed pixel; empty unless asked for.
  std::shared_ptr<const void> storage;  ///< Keeps the planes alive.

  /// Changed pixels in the blocks that `area` touches.
  std::uint32_t changedIn(const Box& area) const {
    const Box inside = intersection(area, Box::of(size));
    if (inside.empty())
      return 0;
    const int left = inside.x / kBlockSide;
    const int top = inside.y / kBlockSide;
    const int right = (inside.right() + kBlockSide - 1) / kBlockSide;
    const int bottom = (inside.bottom() + kBlockSide - 1) / kBlockSide;
    return integral.at(right, bottom) - integral.at(left, bottom) - integral.at(right, top) +
           integral.at(left, top);
  }
};

}  // namespace spot::background
