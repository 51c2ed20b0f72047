// SPDX-License-Identifier: LGPL-2.1-or-later
// The two kinds of arithmetic of the dense convolutions: floats, and pairs of 16-bit integers.
#if defined(SPOT_NETWORK_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_NETWORK_SUMS_INL_H
#undef SPOT_NETWORK_SUMS_INL_H
#else
#define SPOT_NETWORK_SUMS_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "network/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {

/// A vector of sums of products of floats. An input or a weight is one word, of 32 bits.
struct FloatSum {
  static constexpr int kRegistersEach = 1;

  static const float* weightsOf(const Layer& layer) { return layer.weights[0].data(); }
  static HWY_INLINE Vector spread(const float* word) { return hn::Set(Floats(), *word); }

  // Written out here and below, since GCC compiles an implicit constructor for no target.
  HWY_INLINE FloatSum() {}
  HWY_INLINE void clear() { sum = hn::Zero(Floats()); }
  HWY_INLINE void add(Vector input, Vector weights) { sum = hn::MulAdd(input, weights, sum); }
  HWY_INLINE Vector result(Vector /*unit*/, Vector biases) const { return hn::Add(sum, biases); }

  Vector sum;
};

/// The same where each word holds a pair of 16-bit integers.
struct PairSum {
  static constexpr int kRegistersEach = HWY_ARCH_X86 ? 1 : 2;

  static const float* weightsOf(const Layer& layer) {
    return reinterpret_cast<const float*>(layer.pairs.data());
  }
  static HWY_INLINE Vector spread(const float* word) {
    std::int32_t pair = 0;
    std::memcpy(&pair, word, sizeof pair);
    return hn::BitCast(Floats(), hn::Set(Integers(), pair));
  }

  HWY_INLINE PairSum() {}
  HWY_INLINE void clear() { sum = rest = hn::Zero(Integers()); }
  HWY_INLINE void add(Vector input, Vector weights) {
#if HWY_TARGET == HWY_SCALAR
    const auto a = std::bit_cast<std::array<std::int16_t, 2>>(hn::GetLane(input));
    const auto b = std::bit_cast<std::array<std::int16_t, 2>>(hn::GetLane(weights));
    sum = hn::Add(sum, hn::Set(Integers(), a[0] * b[0] + a[1] * b[1]));
#else
    const hn::Repartition<std::int16_t, Floats> halves;
    sum = hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(halves, input),
                                        hn::BitCast(halves, weights), sum, rest);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
    // Without this GCC makes all of a tile's products before it adds any, and spills them.
    auto raw = sum.raw;
    asm("" : "+v"(raw));
    sum.raw = raw;
#endif
#endif
  }
  HWY_INLINE Vector result(Vector unit, Vector biases) const {
    return hn::MulAdd(hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sum, rest)), unit, biases);
  }

  hn::Vec<Integers> sum;
  hn::Vec<Integers> rest;
};

/// For each cell, the power of two that brings its largest channel just within kCellBits.
template <int kCells>
HWY_INLINE void findUnits(std::span<const float* const> blocks, int cell, int cells, float* units) {
  const Floats d;
  const Integers integers;
  for (; cell + kCells <= cells; cell += kCells) {
    // The bits of magnitudes are in the order of their values. The floor keeps units normal.
    hn::Vec<Integers> largest[kCells];
    std::fill_n(largest, kCells, hn::BitCast(integers, hn::Set(d, 0x1p-30F)));
    for (const float* block : blocks) {
      block = opaque(block + cell * kBlock);
      for (int i = 0; i < kCells * kBlock; i += kLanes) {
        largest[i / kBlock] =
            hn::Max(largest[i / kBlock], hn::BitCast(integers, hn::Abs(hn::Load(d, block + i))));
      }
    }
    for (int c = 0; c < kCells; ++c) {
      const int exponent = hn::GetLane(hn::MaxOfLanes(integers, largest[c])) >> 23;
      units[cell + c] = std::bit_cast<float>((exponent + 1 - kCellBits) << 23);
    }
  }
  if constexpr (kCells > 1)
    findUnits<1>(blocks, cell, cells, units);
}

/// Rounds two blocks to whole units, and packs them into one.
HWY_INLINE void packPairs(const float* low, const float* high, const float* units, int cells,
                          Block* packed) {
  const Floats d;
  const Integers integers;
  for (int cell = 0; cell < cells; ++cell) {
    const Vector unit = hn::Set(d, units[cell]);
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      // The sum's last place is one unit, so its lowest bits are the integer.
      const auto rounded = [&](const float* block) HWY_ATTR {
        return hn::BitCast(integers, hn::MulAdd(unit, hn::Set(d, 0x1.8p23F),
                                                hn::Load(d, block + cell * kBlock + lane)));
      };
      const auto both =
          hn::OrAnd(hn::ShiftLeft<16>(rounded(high)), rounded(low), hn::Set(integers, 0xFFFF));
      hn::Store(hn::BitCast(d, both), d, packed[cell].data() + lane);
    }
  }
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
