// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/search_window.h"

#include <numbers>

#include "base/ramp.h"

namespace spot::tracking {
namespace {

// These give each kind of channel about the same weight in the correlation filter.
constexpr float kLumaGain = 0.6F;
constexpr float kChromaGain = 3;
constexpr float kChanceGain = 0.8F;
/// An orientation's usual level. Below it, the lack of an edge counts as a feature.
constexpr float kUsualOrientation = 0.15F;
/// Beyond the picture nothing speaks for the target or against it.
constexpr float kChanceOutside = 0.4F;

using Line = std::array<float, kGridSide>;

Line shownParts(float start, float length, int pictureLength) {
  const float pitch = length / kGridSide;
  Line shown{};
  for (int i = 0; i < kGridSide; ++i) {
    const float cell = start / pitch + float(i);
    shown[i] = ramp(std::min(cell + 1, float(pictureLength) / pitch - cell), 0, 1);
  }
  return shown;
}

Line faded(Line shown) {
  static const Line kHann = [] {
    Line hann{};
    for (int i = 0; i < kGridSide; ++i)
      hann[i] = float(std::pow(std::sin(std::numbers::pi * (i + 0.5) / kGridSide), 2));
    return hann;
  }();
  for (int i = 0; i < kGridSide; ++i)
    shown[i] *= kHann[i];
  return shown;
}

/// The mean of each square of 2 by 2 pixels in row `y` of cells, in 0..1.
Line cellMeans(const Image<std::uint8_t>& pixels, int y) {
  const std::uint8_t* upper = pixels.row(2 * y);
  const std::uint8_t* lower = pixels.row(2 * y + 1);
  Line means;
  for (int x = 0; x < kGridSide; ++x)
    means[x] = float(upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 1024;
  return means;
}

/// Row y of the result is column y of the means of `length` lines, at each of `shifts` places
/// about the middle. Lines beyond the grid count as 0.
std::array<Line, kGridSide> transposedMeans(const std::array<Line, kGridSide>& lines, float length,
                                            int shifts) {
  std::array<Line, kGridSide> means{};
  for (int shift = 0; shift < shifts; ++shift) {
    const float center = float(kGridSide - shifts + 1) / 2 + float(shift);
    const float from = center - length / 2;
    const float to = center + length / 2;
    Line sum{};
    for (int i = std::max(int(from), 0); i < kGridSide && float(i) < to; ++i) {
      const float weight = (std::min(float(i + 1), to) - std::max(float(i), from)) / length;
      for (int x = 0; x < kGridSide; ++x)
        sum[x] += weight * lines[i][x];
    }
    for (int x = 0; x < kGridSide; ++x)
      means[x][shift] = sum[x];
  }
  return means;
}

}  // namespace

void SearchWindow::sample(const Picture& picture, const BoxF& window) {
  gradients_.compute(picture, window, kGridSide, cells_);
  luma_.resize({kColorPixels * kGridSide, kColorPixels * kGridSide});
  picture.sampleLuma(window, luma_);
  picture.sampleChroma(window, luma_.size(), chroma_);
  binColorCube(luma_, chroma_, bins_);
  columnsShown_ = shownParts(window.x, window.width, picture.size().width);
  rowsShown_ = shownParts(window.y, window.height, picture.size().height);
}

void SearchWindow::addColors(const ColorPosterior& posterior) {
  static_assert(kColorPixels == 2 && kOrientations + 4 == kChannels);
  for (int y = 0; y < kGridSide; ++y) {
    const Line luma = cellMeans(luma_, y);
    const Line blue = cellMeans(chroma_.blue, y);
    const Line red = cellMeans(chroma_.red, y);
    const std::uint16_t* upper = bins_.row(2 * y);
    const std::uint16_t* lower = bins_.row(2 * y + 1);
    for (int x = 0; x < kGridSide; ++x) {
      const float chance = (posterior.chance(upper[2 * x]) + posterior.chance(upper[2 * x + 1]) +
                            posterior.chance(lower[2 * x]) + posterior.chance(lower[2 * x + 1])) /
                           4;
      float* colors = &cells_[y * kGridSide + x][kOrientations];
      colors[0] = kLumaGain * luma[x];
      colors[1] = kChromaGain * blue[x];
      colors[2] = kChromaGain * red[x];
      colors[3] = kChanceGain * chance;
      chances_[y][x] =
          kChanceOutside + columnsShown_[x] * rowsShown_[y] * (chance - kChanceOutside);
    }
  }
}

const Spectrum& SearchWindow::describe(const ColorPosterior& posterior) {
  addColors(posterior);
  // The picture's repeated edge would make streaks that look like features, so it is faded too.
  const Line columns = faded(columnsShown_);
  const Line rows = faded(rowsShown_);
  Cell zero = weightedMean(cells_, {columns, rows});
  std::fill_n(zero.begin(), kOrientations, kUsualOrientation);
  applyTaper(cells_, zero, {columns, rows});
  toSpectrum(cells_, spectrum_);
  return spectrum_;
}

void SearchWindow::meanChances(PointF cells, Plane<float> means) const {
  const auto rows =
      transposedMeans(transposedMeans(chances_, cells.y, means.height), cells.x, means.width);
  for (int y = 0; y < means.height; ++y)
    std::copy_n(rows[y].begin(), means.width, means.row(y));
}

}  // namespace spot::tracking
