// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels of BgrSampler.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "image/plane.h"
#include "image/sample_layout.h"

namespace spot {

/// Output i is the mean of `width` lines from index at(i) on, which is in 256ths.
struct AreaAxis {
  static constexpr int kWidest = 16;

  Lines lines;
  float start = 0;
  float pitch = 1;
  int width = 1;

  int at(int i) const {
    const float index =
        std::min(std::max(start + float(i) * pitch, 0.0F), float(lines.count - width));
    return (int(index * 512) + 1) >> 1;
  }
};

/// Enough for any frame.
struct AreaScratch {
  static constexpr int kMostRows = 16;

  Image<std::uint16_t> sums{{kLongestSide + AreaAxis::kWidest + 1, 1}};
  Image<std::uint8_t> means{{kLongestSide + 1, kMostRows}};
};

/// Makes the outputs in `part` of one channel, at its own levels and 8 bits. The rows of `out`
/// start those of an Image.
void averageAreas(const Frame& frame, int channel, const AreaAxis& columns, const AreaAxis& rows,
                  const Box& part, AreaScratch& scratch, Plane<std::uint8_t> out);

struct ColorTransform {
  int black = 0;
  float gain = 1;
  float blueOfU = 0;
  float greenOfU = 0;
  float greenOfV = 0;
  float redOfV = 0;
};

/// Interleaves rows of Y, U and V, or else of R, G and B. Reads and writes whole vectors.
void writeBgr(const std::array<const std::uint8_t*, 3>& channels, bool yuv,
              const ColorTransform& transform, int width, std::uint8_t* out);

}  // namespace spot
