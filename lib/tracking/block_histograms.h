// SPDX-License-Identifier: LGPL-2.1-or-later
// The features of Medeiros et al. (2010): each pixel has one vote for one bin, and the histograms
// of overlapping blocks are computed once for all particles.
#pragma once

#include <cstdint>
#include <vector>

#include "image/picture.h"
#include "image/plane.h"

namespace spot::tracking {

inline constexpr int kHueBins = 40;
inline constexpr int kGrayBins = 8;
inline constexpr int kOrientationBins = 8;
/// A pixel whose red, green and blue lie closer than this has no hue worth the name.
inline constexpr int kLeastChroma = 12;

/// Each pixel's hue bin, or for a pixel without colour kHueBins plus its luma bin.
void binColors(const Image<std::uint8_t>& luma, const Chroma& chroma, Image<std::uint8_t>& bins);

/// The octant of each pixel's gradient. The result lacks the border of one pixel.
void binOrientations(const Image<std::uint8_t>& luma, Image<std::uint8_t>& bins);

/// The square roots of the normalised histograms of square blocks, one cell apart. The dot product
/// of two of them is their Bhattacharyya coefficient.
class BlockHistograms {
 public:
  struct Layout {
    int bins = 0;
    int cellPixels = 0;
    int blockCells = 0;
  };

  /// `votes` is square, and a whole number of cells.
  void compute(const Image<std::uint8_t>& votes, Layout layout);

  /// Blocks in a row, and in a column.
  int side() const { return side_; }
  const float* block(int x, int y) const { return roots_.row(y) + x * bins_; }

  /// Adds `weight` times the mean coefficient with `reference`, for each place where that fits, to
  /// `scores`. A row of the reference must be a multiple of 16 bins long.
  void addSimilarity(const BlockHistograms& reference, float weight, Plane<float> scores) const;
  /// Moves each histogram the part `rate` of the way to its like in `other`.
  void blend(const BlockHistograms& other, float rate);

 private:
  int side_ = 0;
  int bins_ = 0;
  Image<float> columns_;
  Image<float> roots_;
};

}  // namespace spot::tracking
