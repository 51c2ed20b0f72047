// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/shot_detector.h"

namespace spot::tracking {

background::Cut ShotDetector::next(const Picture& picture, Duration elapsed) {
  constexpr int kMostCells = 48;  // To a side.
  const Size full = picture.size();
  const int cellSide = (full.longerSide() - 1) / kMostCells + 1;
  const Size cells = {full.width / cellSide, full.height / cellSide};
  if (cells.empty())
    return background::Cut::None;

  // One sample a cell would let fine texture alias into edges that come and go.
  samples_.resize({2 * cells.width, 2 * cells.height});
  picture.sampleLuma(BoxF::of(full), samples_);
  thumbnail_.resize(cells);
  for (int y = 0; y < cells.height; ++y) {
    const std::uint8_t* upper = samples_.row(2 * y);
    const std::uint8_t* lower = samples_.row(2 * y + 1);
    float* cell = thumbnail_.row(y);
    for (int x = 0; x < cells.width; ++x)
      cell[x] = float(upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
  }
  return cuts_.next(thumbnail_.plane(), elapsed);
}

}  // namespace spot::tracking
