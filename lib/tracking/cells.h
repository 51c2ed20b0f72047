// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <span>
#include <vector>

namespace spot::tracking {

inline constexpr int kChannels = 16;

/// The features of one place. Channels lie side by side, so a kernel treats all of them at once and
/// seldom moves data between lanes.
struct alignas(64) Cell : std::array<float, kChannels> {};

/// A square of cells, row by row.
using Cells = std::vector<Cell>;

/// A weight for each cell: that of its column times that of its row.
struct Taper {
  std::span<const float> columns;
  std::span<const float> rows;
};

float dot(const Cells& a, const Cells& b);

/// 0 if the weights are.
Cell weightedMean(const Cells& cells, Taper taper);

/// cells = weight * (cells - zero)
void applyTaper(Cells& cells, const Cell& zero, Taper taper);

/// cells = keep * cells + weight * added
void accumulate(Cells& cells, float keep, const Cells& added, Taper taper);

}  // namespace spot::tracking
