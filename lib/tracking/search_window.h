// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "base/geometry.h"
#include "image/picture.h"
#include "tracking/color_posterior.h"
#include "tracking/fourier.h"
#include "tracking/gradient_cells.h"

namespace spot::tracking {

/// A target and its surroundings as the adaptive model sees them: a grid of cells, each with twelve
/// orientations, luma, two colour differences and the chance that its colours are the target's.
class SearchWindow {
 public:
  /// Colour is sampled at this many pixels to a cell's side.
  static constexpr int kColorPixels = 2;

  void sample(const Picture& picture, const BoxF& window);
  const ColorBins& colorBins() const { return bins_; }

  /// Completes the cells that were sampled, once, and fades them out towards the window's edges.
  const Spectrum& describe(const ColorPosterior& posterior);

  /// After describe(), the mean chance in a box of `cells` at each shift from the middle. `means`
  /// is a square with an odd side below kGridSide.
  void meanChances(PointF cells, Plane<float> means) const;

 private:
  using Line = std::array<float, kGridSide>;

  void addColors(const ColorPosterior& posterior);

  GradientCells gradients_;
  Image<std::uint8_t> luma_;
  Chroma chroma_;
  ColorBins bins_;
  Line columnsShown_{};  ///< How much of each column of cells lies in the picture.
  Line rowsShown_{};
  std::array<Line, kGridSide> chances_{};
  Cells cells_;
  Spectrum spectrum_;
};

}  // namespace spot::tracking
