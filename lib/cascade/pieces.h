// SPDX-License-Identifier: LGPL-2.1-or-later
// Integrals are kept modulo 2^16, so that a vector holds twice as many windows. A sum of their
// corners is exact whenever its true value fits 16 bits, whatever the corners wrapped to. This cuts
// Haar features into such sums.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cascade/model.h"

namespace spot::cascade {

/// This many pixels sum to no more than INT16_MAX.
inline constexpr int kPixelsInPiece = 128;

/// How the corners a, b, c... of a node are combined.
enum class Shape : std::uint8_t {
  TwoBands,    ///< (a + b - c - d) + 2 (e - f)
  TwoBoxes,    ///< (a + b - c - d) + factor (e + f - g - h)
  Chequer,     ///< factor ((a + b + c + d) - 2 (e + f + g + h) + 4 i)
  Cells,       ///< LBP: a to d are the columns of its grid, and e to h the rows.
  SmallCells,  ///< The same, with at most kPixelsInPiece in a cell.
  Pieces,      ///< The Haar feature is the weighted sum of the nodes that follow.
  Strips,      ///< LBP with large cells, cut into the strips that follow.
};

struct Corner {
  int x = 0;
  int y = 0;

  bool operator==(const Corner&) const = default;
};

struct Piece {
  Shape shape = Shape::TwoBoxes;
  std::array<Corner, 9> corners{};
  int factor = 0;
  float weight = 1;  ///< Of its term.
  /// The pieces of a term are summed and then multiplied by their weight, as floats.
  bool endsTerm = false;
};

/// Pieces whose terms add up to the very float that OpenCV computes for the feature. There is at
/// least one, and the last ends a term.
std::vector<Piece> cutIntoPieces(const Feature& feature);

}  // namespace spot::cascade
