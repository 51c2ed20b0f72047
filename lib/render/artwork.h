// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "base/geometry.h"
#include "image/blend.h"

namespace spot::render {

/// A graphic that can be had at any size, at a cost that follows that size and not its own.
class Artwork {
 public:
  /// `original` must not be empty.
  explicit Artwork(Sprite original);

  Size size() const { return levels_.front().size(); }
  Sprite scaled(Size size) const;

 private:
  /// Each is half the one before, so that bilinear scaling from the nearest never skips a pixel.
  std::vector<Sprite> levels_;
};

}  // namespace spot::render
