// SPDX-License-Identifier: LGPL-2.1-or-later
// The vector types of the cascade kernels, and all operations that cross lanes. A window has a
// 16-bit lane; where it needs 32 bits, the even and the odd windows take a vector each.
#if defined(SPOT_CASCADE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_LANES_INL_H
#undef SPOT_CASCADE_LANES_INL_H
#else
#define SPOT_CASCADE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <cstring>

#include "cascade/buffer.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Highway's tags: for words, signed words, double words, ints and floats.
inline constexpr hn::ScalableTag<std::uint16_t> dw;
inline constexpr hn::ScalableTag<std::int16_t> ds;
inline constexpr hn::ScalableTag<std::uint32_t> du;
inline constexpr hn::ScalableTag<std::int32_t> di;
inline constexpr hn::ScalableTag<float> df;
using Words = hn::Vec<decltype(dw)>;
using Shorts = hn::Vec<decltype(ds)>;
using Mask = hn::Mask<decltype(ds)>;
using Dwords = hn::Vec<decltype(du)>;
using Ints = hn::Vec<decltype(di)>;
using Floats = hn::Vec<decltype(df)>;

inline constexpr int kLanes = int(hn::MaxLanes(dw));
inline constexpr int kWideLanes = int(hn::MaxLanes(du));
/// The 32-bit values of one vector of windows.
inline constexpr int kWideLength = 2 * kWideLanes;
static_assert(kLanes <= kMostLanes);
inline constexpr bool kHasMaskRegisters = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

/// A bit for each lane.
using LaneSet = std::uint32_t;

constexpr LaneSet firstLanes(int count) { return LaneSet((std::uint64_t(1) << count) - 1); }

template <typename Visit>
HWY_INLINE void forEachLane(LaneSet lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(std::countr_zero(lanes));
}

template <typename V>
struct Halves {
  // Written out, as GCC does not compile an implicit constructor for the vector target.
  HWY_INLINE Halves() {}
  HWY_INLINE Halves(V evenLanes, V oddLanes) : even(evenLanes), odd(oddLanes) {}

  V even;
  V odd;
};

/// Where the value of a window is among 32-bit values that are stored even half first.
constexpr int wideIndexOf(int lane) { return lane % 2 * kWideLanes + lane / 2; }

HWY_INLINE void store(const Halves<Dwords>& values, std::uint32_t* out) {
  hn::Store(values.even, du, out);
  hn::Store(values.odd, du, out + kWideLanes);
}

template <typename M, typename V>
HWY_INLINE V addWhere(M mask, V sum, V gain) {
  if constexpr (kHasMaskRegisters)
    return hn::IfThenElse(mask, hn::Add(sum, gain), sum);
  return hn::Add(sum, hn::IfThenElseZero(mask, gain));
}

/// The number that has these binary digits, the lowest first.
HWY_INLINE Words numberOf(const Mask (&digits)[4]) {
  Words number = hn::Zero(dw);
  HWY_UNROLL(4)
  for (int i = 0; i < 4; ++i) {
    const auto digit = hn::RebindMask(dw, digits[i]);
    // An average shifts a digit in at the top, in one instruction.
    number = kHasMaskRegisters ? addWhere(digit, number, hn::Set(dw, std::uint16_t(1 << i)))
                               : hn::AverageRound(number, hn::VecFromMask(dw, digit));
  }
  return kHasMaskRegisters ? number : hn::ShiftRight<12>(number);
}

#if HWY_TARGET != HWY_SCALAR

inline constexpr hn::ScalableTag<std::uint8_t> db;

/// Each signed word, times 2^16.
HWY_INLINE Halves<Ints> widenHigh(Words words) {
  const Ints both = hn::BitCast(di, words);
  return {hn::ShiftLeft<16>(both), hn::And(both, hn::Set(di, -0x10000))};
}

HWY_INLINE Halves<Dwords> widen(Words words) {
  const Dwords both = hn::BitCast(du, words);
  return {hn::And(both, hn::Set(du, 0xFFFF)), hn::ShiftRight<16>(both)};
}

/// The high word of each.
HWY_INLINE Words narrowHigh(Ints even, Ints odd) {
  return hn::OddEven(hn::BitCast(dw, odd), hn::BitCast(dw, hn::ShiftRight<16>(even)));
}

/// The word that is in both halves of `twice`, which is cheaper to broadcast than a word.
HWY_INLINE Words broadcastWord(std::uint32_t twice) { return hn::BitCast(dw, hn::Set(du, twice)); }

HWY_INLINE Dwords addAsWords(Dwords a, Dwords b) {
  return hn::BitCast(du, hn::Add(hn::BitCast(dw, a), hn::BitCast(dw, b)));
}

/// Fills each 128-bit block from `address(block)`.
template <int kFirst = 0, typename D, typename Address>
HWY_INLINE hn::Vec<D> loadBlocks(D d, const Address& address) {
  constexpr int kCount = int(hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16);
  if constexpr (kCount == 1) {
    return hn::LoadU(d, address(kFirst));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, loadBlocks<kFirst + kCount / 2>(half, address),
                       loadBlocks<kFirst>(half, address));
  }
}

/// One pass of Resampler::Columns.
HWY_INLINE Words gatherPairs(const std::uint8_t* row, const std::int32_t* starts,
                             const std::uint8_t* shuffles) {
  const auto bytes = loadBlocks(db, [&](int block) { return row + starts[block]; });
  return hn::BitCast(dw, hn::TableLookupBytesOr0(bytes, hn::Load(db, shuffles)));
}

/// Looks both bytes of each word, which must be under 16, up in 16 bytes.
HWY_INLINE Words lookUp(const std::uint8_t* table, Words indices) {
  return hn::BitCast(dw, hn::TableLookupBytes(hn::LoadDup128(db, table), hn::BitCast(db, indices)));
}

/// Transposes the eight by eight words in each block, by three perfect shuffles.
HWY_INLINE void transposeWithinBlocks(Words (&v)[8]) {
  for (int round = 0; round < 3; ++round) {
    Words next[8];
    for (int i = 0; i < 4; ++i) {
      next[2 * i] = hn::InterleaveLower(dw, v[i], v[i + 4]);
      next[2 * i + 1] = hn::InterleaveUpper(dw, v[i], v[i + 4]);
    }
    for (int i = 0; i < 8; ++i)
      v[i] = next[i];
  }
}

/// Makes the eight words at `offset` from `rows[lane]` that lane of eight vectors, which are
/// `stride` words apart.
HWY_INLINE void transposeEight(const std::uint16_t* const* rows, std::ptrdiff_t offset,
                               std::uint16_t* HWY_RESTRICT out, int stride) {
  Words v[8];
  HWY_UNROLL(8)
  for (int i = 0; i < 8; ++i)
    v[i] = loadBlocks(dw, [&](int block) { return rows[8 * block + i] + offset; });
  transposeWithinBlocks(v);
  HWY_UNROLL(8)
  for (int i = 0; i < 8; ++i)
    hn::Store(v[i], dw, out + i * stride);
}

/// The sum of the lanes before each, plus `carry`, which then gains the sum of all.
HWY_INLINE Dwords sumsBefore(Dwords values, Dwords& carry) {
  const auto lanesAt = [](Dwords v, Ints from) HWY_ATTR {
    return hn::TableLookupLanes(v, hn::IndicesFromVec(du, hn::Max(from, hn::Zero(di))));
  };
  Dwords sums = hn::Add(values, hn::ShiftLeftLanes<1>(du, values));
  sums = hn::Add(sums, hn::ShiftLeftLanes<2>(du, sums));
  // Those shifts stay within blocks of four. Then each block gains the last lane of earlier ones.
  HWY_UNROLL(2)
  for (int shift = 4; shift < kWideLanes; shift *= 2) {
    const Dwords earlier = lanesAt(sums, hn::Or(hn::Iota(di, -shift), hn::Set(di, 3)));
    sums = hn::Add(sums, hn::IfThenZeroElse(hn::FirstN(du, shift), earlier));
  }
  const Dwords before = hn::Add(hn::Sub(sums, values), carry);
  carry = hn::Add(carry, lanesAt(sums, hn::Set(di, kWideLanes - 1)));
  return before;
}

#else  // One window, which is an even one.

HWY_INLINE Halves<Ints> widenHigh(Words words) {
  return {hn::ShiftLeft<16>(hn::Set(di, hn::GetLane(words))), hn::Zero(di)};
}

HWY_INLINE Halves<Dwords> widen(Words words) {
  return {hn::Set(du, hn::GetLane(words)), hn::Zero(du)};
}

HWY_INLINE Words narrowHigh(Ints even, Ints /*odd*/) {
  return hn::Set(dw, std::uint16_t(hn::GetLane(even) >> 16));
}

HWY_INLINE Words broadcastWord(std::uint32_t twice) { return hn::Set(dw, std::uint16_t(twice)); }

HWY_INLINE Dwords addAsWords(Dwords a, Dwords b) {
  const Dwords low = hn::Set(du, 0xFFFF);
  return hn::Or(hn::And(hn::Add(a, b), low), hn::Add(hn::AndNot(low, a), hn::AndNot(low, b)));
}

HWY_INLINE Words gatherPairs(const std::uint8_t* row, const std::int32_t* starts,
                             const std::uint8_t* shuffles) {
  row += *starts;
  return hn::Set(dw, shuffles[0] & 0x80 ? 0 : row[shuffles[0]] | row[shuffles[1]] << 8);
}

HWY_INLINE Words lookUp(const std::uint8_t* table, Words indices) {
  const int both = hn::GetLane(indices);
  return hn::Set(dw, std::uint16_t(table[both & 0xFF] | table[both >> 8] << 8));
}

HWY_INLINE void transposeEight(const std::uint16_t* const* rows, std::ptrdiff_t offset,
                               std::uint16_t* out, int stride) {
  for (int i = 0; i < 8; ++i)
    out[i * stride] = rows[0][offset + i];
}

HWY_INLINE Dwords sumsBefore(Dwords values, Dwords& carry) {
  carry = hn::Add(carry, values);
  return hn::Sub(carry, values);
}

#endif

HWY_INLINE LaneSet lanesOf(Mask mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(ds, mask, bytes);
  LaneSet lanes = 0;
  std::memcpy(&lanes, bytes, (kLanes + 7) / 8);
  return lanes;
}

HWY_INLINE Mask negative(Ints even, Ints odd) {
  return hn::Lt(hn::BitCast(ds, narrowHigh(even, odd)), hn::Zero(ds));
}

HWY_INLINE LaneSet negativeLanes(Ints even, Ints odd) { return lanesOf(negative(even, odd)); }

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
