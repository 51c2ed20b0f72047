// SPDX-License-Identifier: LGPL-2.1-or-later
// The two-dimensional Fourier transform of every channel of a grid of cells at once. With channels
// in the lanes it needs no shuffles, where OpenCV's would take the channels one by one.
#pragma once

#include <vector>

#include "tracking/cells.h"

namespace spot::tracking {

inline constexpr int kGridSide = 32;
inline constexpr int kGridCells = kGridSide * kGridSide;
/// The other horizontal frequencies of a real signal mirror these.
inline constexpr int kSpectrumColumns = kGridSide / 2 + 1;
inline constexpr int kFrequencies = kSpectrumColumns * kGridSide;

struct ComplexCell {
  Cell real;
  Cell imaginary;
};

/// Column by column: frequency (u, v) is at u * kGridSide + v.
using Spectrum = std::vector<ComplexCell>;

void toSpectrum(const Cells& cells, Spectrum& spectrum);
/// Undoes toSpectrum(), and overwrites the spectrum on the way.
void toCells(Spectrum& spectrum, Cells& cells);

}  // namespace spot::tracking
