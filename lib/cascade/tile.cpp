// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cascade/tile.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "cascade/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

constexpr int kPitch = Tile::kPitch;

/// A 32-bit lane takes the pixels of an even and an odd window's step, one in each of `phases`.
template <int kPhases>
HWY_INLINE void loadPhases(const std::uint8_t* pixels, Dwords (&phases)[kPhases]) {
  Dwords packed;
  if constexpr (kPhases == 2) {
    const hn::Rebind<std::uint16_t, decltype(du)> pairs;
    packed = hn::PromoteTo(du, hn::Load(pairs, reinterpret_cast<const std::uint16_t*>(pixels)));
  } else {
    packed = hn::Load(du, reinterpret_cast<const std::uint32_t*>(pixels));
  }
  for (int i = 0; i < kPhases; ++i)
    phases[i] = hn::And(hn::ShiftRightSame(packed, 8 * i), hn::Set(du, 255));
}

/// Turns the pixels of a stretch of a row into the sums of all those to their left.
template <int kPhases>
HWY_INLINE void sumAlongRow(Dwords (&phases)[kPhases], Dwords& carry) {
  Dwords total = phases[0];
  for (int i = 1; i < kPhases; ++i)
    total = hn::Add(total, phases[i]);
  Dwords sum = sumsBefore(total, carry);
  for (Dwords& phase : phases) {
    const Dwords next = hn::Add(sum, phase);
    phase = sum;
    sum = next;
  }
}

template <int kStep>
HWY_INLINE void integrateAtStep(const std::uint8_t* pixels, int columns, std::uint16_t* sums,
                                std::uint32_t* squares) {
  constexpr int kPhases = 2 * kStep;
  Dwords phases[kPhases];
  Dwords carry = hn::Zero(du);
  for (int x = 0; x * kPhases < columns; x += kWideLanes) {
    loadPhases(pixels + x * kPhases, phases);
    sumAlongRow(phases, carry);
    for (int i = 0; i < kStep; ++i) {
      auto* out = reinterpret_cast<std::uint32_t*>(sums + Tile::offsetOf(i, 0, kStep)) + x;
      const Dwords both =
          hn::Or(hn::And(phases[i], hn::Set(du, 0xFFFF)), hn::ShiftLeft<16>(phases[i + kStep]));
      hn::Store(addAsWords(both, hn::Load(du, out - kPitch / 2)), du, out);
    }
  }
  carry = hn::Zero(du);
  for (int x = 0; squares && x * kPhases < columns; x += kWideLanes) {
    loadPhases(pixels + x * kPhases, phases);
    for (Dwords& phase : phases)
      phase = hn::Mul(phase, phase);
    sumAlongRow(phases, carry);
    for (int i = 0; i < kPhases; ++i) {
      std::uint32_t* out = squares + Tile::offsetOf(i, 0, kPhases) + x;
      hn::Store(hn::Add(phases[i], hn::Load(du, out - kPitch)), du, out);
    }
  }
}

/// Makes a row of each integral from the row above it. `squares` may be null.
void integrateRow(const std::uint8_t* pixels, int columns, int step, std::uint16_t* sums,
                  std::uint32_t* squares) {
  if (step == 1)
    integrateAtStep<1>(pixels, columns, sums, squares);
  else
    integrateAtStep<2>(pixels, columns, sums, squares);
}

/// A tilted box is a sum of diamonds of two pixels, one above the other. So any table that gives
/// each diamond from its four corners will do, whatever its first two rows and its edges hold.
void integrateTilted(std::uint16_t* sums, int columns, int rows, int step) {
  for (int y = 2; y <= rows; ++y)
    for (int phase = 0; phase < step; ++phase) {
      const int here = Tile::offsetOf(phase, y, step);
      const int left = Tile::offsetOf(phase + step - 1, y, step) - 1;
      const int right = Tile::offsetOf(phase + 1, y, step);
      for (int x = 0; x * step < columns; x += kLanes) {
        const auto upright = [&](int at) HWY_ATTR { return hn::LoadU(dw, sums + x + at); };
        const auto tilted = [&](int at) HWY_ATTR { return upright(Tile::kTilted + at); };
        const Words diamond = hn::Sub(hn::Add(upright(here), upright(left - 2 * kPitch)),
                                      hn::Add(upright(left), upright(here - 2 * kPitch)));
        const Words above = hn::Sub(hn::Add(tilted(left - kPitch), tilted(right - kPitch)),
                                    tilted(here - 2 * kPitch));
        hn::Store(hn::Add(diamond, above), dw, sums + Tile::kTilted + here + x);
      }
    }
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::cascade {

HWY_EXPORT(integrateRow);
HWY_EXPORT(integrateTilted);

Box Tile::placeFor(int step, const Box& positions, Size window) const {
  const int columns = (positions.width + window.width + step) / step;
  const int width = (columns + kMostLanes - 1) / kMostLanes * kMostLanes;
  const int height = positions.height + window.height;
  if (shelf_.width + width <= kPitch / 2)
    return {shelf_.width, shelf_.y, width, height};
  return {0, shelf_.bottom(), width, height};
}

bool Tile::hasRoomFor(int step, const Box& positions, Size window) const {
  // Large tiles start afresh, in memory that is still in cache.
  const Box place = placeFor(step, positions, window);
  return place.bottom() < kAllRows && 2 * place.area() * step < kPitch * kRows;
}

void Tile::build(LumaPlane picture, const Level& level, const Box& positions, Size window,
                 Channels channels) {
  positions_ = positions;
  const Size pixels{positions.width - 1 + window.width, positions.height - 1 + window.height};
  if (!hasRoomFor(level.step, positions, window))
    rewind();
  const Box place = placeFor(level.step, positions, window);
  shelf_ = place.x == 0 ? place : hull(shelf_, place);
  origin_ = place.y * kPitch + place.x;
  // Whatever the first row of an integral holds cancels in every box. Loads by the idle lanes of
  // the last row reach into one more.
  std::uint16_t* sums =
      sums_.reserve((channels.tilted ? kTilted : 0) + size_t(place.bottom() + 1) * kPitch) +
      origin_;
  std::uint32_t* squares =
      channels.squares ? squares_.reserve(size_t(place.height + 1) * kPitch) : nullptr;
  std::uint8_t* row = pixels_.reserve(kPitch);

  resampler_.start(picture, level.size, positions.x, pixels.width);
  for (int y = 1; y <= pixels.height; ++y) {
    resampler_.resampleRow(positions.y + y - 1, row);
    HWY_DYNAMIC_DISPATCH(integrateRow)
    (row, pixels.width + 1, level.step, sums + y * kPitch,
     squares ? squares + y * kPitch : nullptr);
  }
  if (channels.tilted)
    HWY_DYNAMIC_DISPATCH(integrateTilted)(sums, pixels.width + 1, pixels.height, level.step);
}

}  // namespace spot::cascade
#endif
