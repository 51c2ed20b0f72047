// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/gradient_cells.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/gradient_cells.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "tracking/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {

constexpr int kCellPixels = GradientCells::kCellPixels;
/// A gradient votes for an orientation with as much as the cosine between them exceeds this.
constexpr float kLeastCosine = 0.75F;
/// Keeps the noise of a flat area from being normalised into edges.
constexpr float kNoiseEnergy = 400;
/// One strong edge must not outweigh the rest of the target.
constexpr float kClip = 0.4F;

/// Fills three rows: across, down, and the part of the magnitude that does not vote.
HWY_INLINE void differentiate(const std::uint8_t* pixels, std::ptrdiff_t stride, Plane<float> out) {
  const Floats d;
  for (int x = 0; x < out.width; x += int(hn::Lanes(d))) {
    const auto dx =
        hn::ConvertTo(d, hn::Sub(loadLevels(pixels + x + 1), loadLevels(pixels + x - 1)));
    const auto dy =
        hn::ConvertTo(d, hn::Sub(loadLevels(pixels + x + stride), loadLevels(pixels + x - stride)));
    const auto magnitude = hn::Sqrt(hn::MulAdd(dx, dx, hn::Mul(dy, dy)));
    hn::StoreU(dx, d, out.row(0) + x);
    hn::StoreU(dy, d, out.row(1) + x);
    hn::StoreU(hn::Mul(magnitude, hn::Set(d, -kLeastCosine)), d, out.row(2) + x);
  }
}

/// A pixel's votes are shared between the four cells around it. `sums` has a row above and a row
/// below the cells, which take the shares that fall outside.
void pool(LumaPlane patch, const Cell& cosines, const Cell& sines, Plane<float> gradients, int side,
          Cell* sums) {
  const Floats d;
  const auto share = [](int pixel) { return (float(pixel) + 0.5F) / kCellPixels; };
  for (int y = 0; y < patch.height - 2; ++y) {
    differentiate(patch.row(y + 1) + 1, patch.stride, gradients);
    Cell* above = sums + y / kCellPixels * side;
    Cell* below = above + side;
    const auto belowShare = hn::Set(d, share(y % kCellPixels));
    const auto aboveShare = hn::Sub(hn::Set(d, 1), belowShare);
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
      const auto cosine = hn::Load(d, &cosines[lane]);
      const auto sine = hn::Load(d, &sines[lane]);
      auto carried = hn::Zero(d);
      const float* dx = gradients.row(0);
      const float* dy = gradients.row(1);
      const float* offset = gradients.row(2);
      for (int cell = -1; cell < side; ++cell) {
        auto left = carried;
        carried = hn::Zero(d);
        for (int pixel = 0; pixel < kCellPixels; ++pixel) {
          const auto vote = hn::Max(
              hn::Zero(d), hn::MulAdd(hn::Set(d, *dx++), cosine,
                                      hn::MulAdd(hn::Set(d, *dy++), sine, hn::Set(d, *offset++))));
          left = hn::MulAdd(vote, hn::Set(d, 1 - share(pixel)), left);
          carried = hn::MulAdd(vote, hn::Set(d, share(pixel)), carried);
        }
        if (cell < 0)
          continue;
        float* upper = &above[cell][lane];
        float* lower = &below[cell][lane];
        hn::Store(hn::MulAdd(left, aboveShare, hn::Load(d, upper)), d, upper);
        hn::Store(hn::MulAdd(left, belowShare, hn::Load(d, lower)), d, lower);
      }
    }
  }
}

void normalize(const Cell* sums, int side, float* energies, Cell* cells) {
  const Floats d;
  for (int i = 0; i < side * side; ++i) {
    auto squares = hn::Zero(d);
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
      const auto sum = hn::Load(d, &sums[i][lane]);
      squares = hn::MulAdd(sum, sum, squares);
    }
    energies[i] = hn::GetLane(hn::SumOfLanes(d, squares));
  }
  for (int y = 0; y < side; ++y) {
    const float* above = energies + std::max(y - 1, 0) * side;
    const float* middle = energies + y * side;
    const float* below = energies + std::min(y + 1, side - 1) * side;
    const auto column = [&](int x) { return above[x] + 2 * middle[x] + below[x]; };
    float left = column(0);
    float here = left;
    for (int x = 0; x < side; ++x) {
      const float right = column(std::min(x + 1, side - 1));
      const auto gain = hn::Set(d, 1 / std::sqrt((left + 2 * here + right) / 16 + kNoiseEnergy));
      for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
        const auto scaled = hn::Mul(hn::Load(d, &sums[y * side + x][lane]), gain);
        hn::Store(hn::Min(scaled, hn::Set(d, kClip)), d, &cells[y * side + x][lane]);
      }
      left = here;
      here = right;
    }
  }
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {
namespace {

Cell orientationWave(double phase) {
  Cell wave{};
  for (int i = 0; i < kOrientations; ++i)
    wave[i] = float(std::cos(2 * std::numbers::pi * i / kOrientations - phase));
  return wave;
}

}  // namespace

HWY_EXPORT(pool);
HWY_EXPORT(normalize);

void GradientCells::compute(const Picture& picture, const BoxF& window, int side, Cells& cells) {
  static const Cell kCosines = orientationWave(0);
  static const Cell kSines = orientationWave(std::numbers::pi / 2);

  const int pixels = side * kCellPixels + 2 * kMargin;
  const float growth = float(kMargin) / float(side * kCellPixels);
  patch_.resize({pixels, pixels});
  picture.sampleLuma(window.grown(growth * window.width, growth * window.height), patch_);

  gradients_.resize({pixels - 2, 3});
  sums_.assign(size_t(side + 2) * side, Cell{});
  energies_.resize(size_t(side) * side);
  cells.resize(energies_.size());
  HWY_DYNAMIC_DISPATCH(pool)
  (patch_.plane(), kCosines, kSines, gradients_.plane(), side, sums_.data());
  HWY_DYNAMIC_DISPATCH(normalize)(&sums_[side], side, energies_.data(), cells.data());
}

Cells turned(const Cells& cells, int side, float radians) {
  const float cosine = std::cos(radians);
  const float sine = std::sin(radians);
  const float middle = float(side - 1) / 2;
  const float back = kOrientations * (1 - radians / (2 * std::numbers::pi_v<float>));
  const float late = back - std::floor(back);
  Cells result(cells.size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float u = middle + cosine * (float(x) - middle) + sine * (float(y) - middle);
      const float v = middle + cosine * (float(y) - middle) - sine * (float(x) - middle);
      if (u < 0 || v < 0 || u >= 2 * middle || v >= 2 * middle)
        continue;
      Cell mixed{};
      for (const int row : {int(v), int(v) + 1}) {
        for (const int column : {int(u), int(u) + 1}) {
          const float share = (1 - std::abs(u - float(column))) * (1 - std::abs(v - float(row)));
          for (int c = 0; c < kChannels; ++c)
            mixed[c] += share * cells[row * side + column][c];
        }
      }
      Cell& cell = result[y * side + x] = mixed;
      for (int c = 0; c < kOrientations; ++c) {
        cell[c] = (1 - late) * mixed[(c + int(back)) % kOrientations] +
                  late * mixed[(c + int(back) + 1) % kOrientations];
      }
    }
  }
  return result;
}

}  // namespace spot::tracking
#endif
