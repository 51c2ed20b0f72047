// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "cascade/buffer.h"
#include "cascade/model.h"
#include "cascade/pyramid.h"
#include "cascade/resampler.h"
#include "image/plane.h"

namespace spot::cascade {

/// The integrals of a part of a level that is small enough to stay in cache while it is scanned.
/// The pitch is fixed, so a cascade's offsets are worked out once, when it is loaded.
class Tile {
 public:
  static constexpr int kPitch = 576;
  /// The most rows of positions.
  static constexpr int kRows = 128;
  /// The rows of memory, which are enough for the tallest tile.
  static constexpr int kAllRows = kRows + kLongestWindowSide + 2;
  /// From the upright integral to the tilted one.
  static constexpr int kTilted = kAllRows * kPitch;

  /// What is wanted besides the plain sums.
  struct Channels {
    bool squares = false;
    bool tilted = false;
  };

  /// The most columns of positions, for windows up to this wide: whole vectors at either step.
  static constexpr int columnsFor(int windowWidth) {
    return (kPitch - windowWidth - 1) / (2 * kMostLanes) * (2 * kMostLanes);
  }

  /// Of a corner. Columns are dealt out to `phases` parts of the row, which is the step,
  /// so that the same corner of neighbouring windows is in neighbouring lanes.
  static constexpr int offsetOf(int x, int y, int phases) {
    return y * kPitch + x % phases * (kPitch / phases) + x / phases;
  }

  /// Small tiles are laid side by side, so that the sums of earlier ones last until memory runs
  /// out. Whether they would outlast a build() with these arguments.
  bool hasRoomFor(int step, const Box& positions, Size window) const;
  /// Gives up all earlier tiles.
  void rewind() { shelf_ = {}; }

  /// Integrates the pixels of `level` under the windows at `positions`.
  void build(LumaPlane picture, const Level& level, const Box& positions, Size window,
             Channels channels);

  /// The part that was built. Offsets count from its top left corner.
  const Box& positions() const { return positions_; }
  /// Modulo 2^16, from origin().
  const std::uint16_t* sums() const { return sums_.data(); }
  int origin() const { return origin_; }
  /// A corner of the upright or the tilted integral, by its offset in sums().
  const std::uint16_t* patchAt(int corner, bool tilted) const {
    return sums() + corner + (tilted ? kTilted : 0);
  }
  /// Modulo 2^32, in twice as many phases, which sets the even windows apart from the odd ones.
  const std::uint32_t* squares() const { return squares_.data(); }

 private:
  Box placeFor(int step, const Box& positions, Size window) const;

  Box shelf_;  ///< What is taken of the last rows in use, in each half of them.
  int origin_ = 0;
  Box positions_;
  Resampler resampler_;
  Buffer<std::uint8_t> pixels_;
  Buffer<std::uint16_t> sums_;
  Buffer<std::uint32_t> squares_;
};

}  // namespace spot::cascade
