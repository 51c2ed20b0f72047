// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "base/geometry.h"

namespace spot {

/// The windows of one size that a detector slides over a picture. A window's position is its top
/// left corner, in units of `scale` pixels.
struct Grid {
  float scale = 1;
  int step = 1;   ///< Only positions whose x and y are multiples of it are scanned.
  Size object;    ///< The window, in picture pixels.
  Box positions;  ///< All that there are; empty if the window does not fit.
  int bandRows =
      1;  ///< So many rows of positions are scanned on one frame, however slow the search.

  /// How many windows a scan of a rectangle of positions covers.
  std::int64_t windowsIn(const Box& area) const {
    const Box inside = intersection(area, positions);
    const auto multiplesBelow = [&](int end) { return std::int64_t(end + step - 1) / step; };
    return (multiplesBelow(inside.right()) - multiplesBelow(inside.x)) *
           (multiplesBelow(inside.bottom()) - multiplesBelow(inside.y));
  }

  /// The positions whose window's centre lies in `area`, which is in picture pixels.
  Box positionsCenteredIn(const BoxF& area) const {
    const BoxF corners{(area.x - float(object.width) / 2) / scale,
                       (area.y - float(object.height) / 2) / scale, area.width / scale + 1,
                       area.height / scale + 1};
    return intersection(rounded(corners), positions);
  }

  /// The same, with every window that could hit an object whose centre lies there.
  Box positionsNear(const BoxF& area) const {
    constexpr float kReach = 0.25F;
    return positionsCenteredIn(
        area.grown(kReach * float(object.width), kReach * float(object.height)));
  }

  bool operator==(const Grid&) const = default;
};

}  // namespace spot
