// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

namespace spot::tracking {

inline constexpr int kUnassigned = -1;

/// A row and a column that may be paired, and what pairing them is worth.
struct Pairing {
  int row = 0;
  int column = 0;
  double gain = 0;
};

/// Each row's column, or kUnassigned, such that no column is used twice and the sum of gains is the
/// greatest possible. Time follows the candidates that compete, not rows times columns.
std::vector<int> assign(int rows, int columns, std::span<const Pairing> candidates);

}  // namespace spot::tracking
