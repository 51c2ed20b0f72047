// SPDX-License-Identifier: LGPL-2.1-or-later
// Haar features are divided by the area and standard deviation of normalizedPart(). A window in
// which that deviation is too small is flat: it is rejected before the first stage.
#if defined(SPOT_CASCADE_NORMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_NORMS_INL_H
#undef SPOT_CASCADE_NORMS_INL_H
#else
#define SPOT_CASCADE_NORMS_INL_H
#endif

#include <cmath>

#include "cascade/exact-inl.h"
#include "cascade/tile.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// No deviation of bytes reaches the upper limit, which still fits a word with its error.
inline float clampedDeviation(float least) {
  return std::fmin(std::fmax(least, kFaintestDeviation), 127.6F);
}

HWY_INLINE void accumulate(Halves<Dwords>& sums, Words words) {
  const Halves<Dwords> wide = widen(words);
  sums = {hn::Add(sums.even, wide.even), hn::Add(sums.odd, wide.odd)};
}

struct Flatness {
  LaneSet maybeFlat;
  LaneSet surelyFlat;
};

/// The standard deviations of a tile's windows, to within kDeviationError, for the screen.
template <int kStep>
class Deviations {
 public:
  HWY_INLINE Deviations(const Tile& tile, Size window, float leastDeviation)
      : sums_(tile.sums() + tile.origin()),
        squares_(tile.squares()),
        part_(normalizedPart(window)),
        rowsInStrip_(UINT16_MAX / 255 / part_.width),
        area_(int(part_.area())),
        perPixel_(1.F / float(area_)) {
    const double limit = double(clampedDeviation(leastDeviation)) * kDeviationScale;
    surelyFlatUnder_ = std::int16_t(limit * (1 - kDeviationError));
    maybeFlatUnder_ = std::int16_t(limit * (1 + kDeviationError) + 1);
  }

  /// Writes those of the vector at (x, y) of the tile.
  HWY_INLINE Flatness measure(int x, int y, std::int16_t* out) const {
    const Halves<Dwords> sums = sumsAt(sums_ + y * Tile::kPitch + x / kStep);
    const std::uint32_t* squares = squares_ + y * Tile::kPitch + x / (2 * kStep);
    const int phase = kLanes > 1 ? 0 : x % (2 * kStep);
    const Shorts both =
        hn::BitCast(ds, narrowHigh(deviationOf(sums.even, squaresAt(squares, phase)),
                                   deviationOf(sums.odd, squaresAt(squares, phase + kStep))));
    hn::Store(both, ds, out);
    return {lanesOf(hn::Lt(both, hn::Set(ds, maybeFlatUnder_))),
            lanesOf(hn::Lt(both, hn::Set(ds, surelyFlatUnder_)))};
  }

 private:
  HWY_INLINE Halves<Dwords> sumsAt(const std::uint16_t* corner) const {
    const std::uint16_t* left = corner + Tile::offsetOf(part_.x, 0, kStep);
    const std::uint16_t* right = corner + Tile::offsetOf(part_.right(), 0, kStep);
    const auto across = [&](int row) HWY_ATTR {
      return hn::Sub(hn::LoadU(dw, right + row * Tile::kPitch),
                     hn::LoadU(dw, left + row * Tile::kPitch));
    };
    Halves<Dwords> sums{hn::Zero(du), hn::Zero(du)};
    Words above = across(part_.y);
    for (int row = part_.y; row < part_.bottom();) {
      row = std::min(row + rowsInStrip_, part_.bottom());
      const Words below = across(row);
      accumulate(sums, hn::Sub(below, above));
      above = below;
    }
    return sums;
  }

  /// Of the windows from `x` pixels to the right of `first`.
  HWY_INLINE Dwords squaresAt(const std::uint32_t* first, int x) const {
    const auto corner = [&](int dx, int dy) HWY_ATTR {
      return hn::LoadU(du, first + Tile::offsetOf(x + dx, dy, 2 * kStep));
    };
    return hn::Sub(hn::Add(corner(part_.x, part_.y), corner(part_.right(), part_.bottom())),
                   hn::Add(corner(part_.right(), part_.y), corner(part_.x, part_.bottom())));
  }

  /// In the high words. With pixels counted from 128, both moments are at most 2^14, and their
  /// eight roundings put the variance out by at most 2^-7. That is 1/1000 of kFaintestDeviation,
  /// and so is the rounding to a word.
  HWY_INLINE Ints deviationOf(Dwords sum, Dwords squares) const {
    const auto meanOf = [&](Dwords total) HWY_ATTR {
      return hn::Mul(hn::ConvertTo(df, hn::BitCast(di, total)), hn::Set(df, perPixel_));
    };
    const Floats mean = meanOf(hn::Sub(sum, hn::Set(du, 128 * area_)));
    const Floats meanSquare =
        meanOf(hn::Add(hn::Sub(squares, hn::ShiftLeft<8>(sum)), hn::Set(du, 128 * 128 * area_)));
    const Floats variance = hn::Max(hn::NegMulAdd(mean, mean, meanSquare), hn::Zero(df));
    // Adding 2^23 rounds a float to a whole number, which is then in its low bits.
    return hn::ShiftLeft<16>(hn::BitCast(
        di, hn::MulAdd(hn::Sqrt(variance), hn::Set(df, kDeviationScale), hn::Set(df, 0x1p23F))));
  }

  const std::uint16_t* sums_;
  const std::uint32_t* squares_;
  Box part_;
  int rowsInStrip_;
  int area_;
  float perPixel_;
  std::int16_t surelyFlatUnder_;
  std::int16_t maybeFlatUnder_;
};

/// Gives a batch its norms, exactly as OpenCV has them, and returns the windows that are flat.
inline LaneSet normalize(ExactBatch& batch, float leastDeviation) {
  const Box part = normalizedPart(batch.program.window);
  const int pitch = batch.program.corners.width * kBatchPitch;
  Halves<Dwords> sums{hn::Zero(du), hn::Zero(du)};
  Halves<Dwords> squares = sums;
  for (int y = part.y; y < part.bottom(); ++y) {
    const auto rowUpTo = [&](int x) HWY_ATTR {
      const std::uint16_t* above = batch.patches + y * pitch + x * kBatchPitch;
      return hn::Sub(hn::Load(dw, above + pitch), hn::Load(dw, above));
    };
    Words before = rowUpTo(part.x);
    accumulate(sums, hn::Sub(rowUpTo(part.right()), before));
    for (int x = part.x; x < part.right(); ++x) {
      const Words pixel = hn::Sub(rowUpTo(x + 1), before);
      accumulate(squares, hn::Mul(pixel, pixel));
      before = rowUpTo(x + 1);
    }
  }

  HWY_ALIGN std::uint32_t moments[2][kWideLength];
  store(sums, moments[0]);
  store(squares, moments[1]);
  const auto area = double(part.area());
  const double limit = 1.0 / clampedDeviation(leastDeviation);
  LaneSet flat = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const int index = wideIndexOf(lane);
    const double spread = area * moments[1][index] - double(moments[0][index]) * moments[0][index];
    const float norm = spread > 0 ? float(1 / std::sqrt(spread)) : 1;
    batch.norms[index] = norm * 0x1p-16F;
    flat |= LaneSet(!(area * norm < limit)) << lane;
  }
  return flat;
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
