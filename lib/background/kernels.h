// SPDX-License-Identifier: LGPL-2.1-or-later
// The loops that touch every pixel. All are integer, so every instruction set gives the same bits.
#pragma once

#include <cstdint>
#include <span>

#include "background/bit_mask.h"
#include "image/plane.h"

namespace spot::background {

/// A mean is a level with this many bits of fraction, so that a difference of two fits 16 bits.
inline constexpr int kMeanFractionBits = 7;

struct MeanStep {
  std::int16_t threshold = 0;    ///< In the units of a mean.
  std::int16_t stillRate = 0;    ///< In 1/32768, for pixels within the threshold.
  std::int16_t changedRate = 0;  ///< The same, for the others.
};

/// One pass over rows `top` to `bottom` of the picture: marks in `changed` the pixels further than
/// the threshold from their mean, moves the means towards them, and adds each column's pixels to
/// `columnSums`. The rows of `means`, and `columnSums`, are padded to whole words of the mask, and
/// the padding of `means` is zero.
void compareAndLearn(LumaPlane picture, int top, int bottom, MeanStep step,
                     Plane<std::int16_t> means, BitMask& changed, std::uint16_t* columnSums);

/// Adds up `columnSums` in runs of `side`, one for each of the `cells`. It may load a vector more.
void sumCells(const std::uint16_t* columnSums, int side, std::span<float> cells);

/// The set pixels in each 8x8 block. `counts` already has its size.
void countBlocks(const BitMask& mask, Image<std::uint8_t>& counts);

/// The sums of `counts` above and to the left, after a row and a column of zeros.
void integrate(const Image<std::uint8_t>& counts, Image<std::uint32_t>& integral);

/// 255 for a set pixel and 0 for the others. `bytes` already has its size.
void expand(const BitMask& mask, Image<std::uint8_t>& bytes);

/// The mean of each 2x2 pixels, rounded down. An odd row or column is left out.
void halve(LumaPlane picture, Image<std::uint8_t>& half);

struct Flashes {
  int light = 0;
  int dark = 0;
};

/// Adds up the pixels of `now` that are lighter, or darker, by more than `threshold` than both of
/// their neighbours in time. It may load a vector more.
void countFlashes(const std::uint8_t* before, const std::uint8_t* now, const std::uint8_t* after,
                  int width, std::uint8_t threshold, Flashes& flashes);

}  // namespace spot::background
