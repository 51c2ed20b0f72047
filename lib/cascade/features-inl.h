// SPDX-License-Identifier: LGPL-2.1-or-later
// The values of Haar and LBP features for vectors of windows, exactly as OpenCV has them.
#if defined(SPOT_CASCADE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_FEATURES_INL_H
#undef SPOT_CASCADE_FEATURES_INL_H
#else
#define SPOT_CASCADE_FEATURES_INL_H
#endif

#include "cascade/lanes-inl.h"
#include "cascade/program.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// The words from one corner of a batch to the next.
inline constexpr int kBatchPitch = std::max(kLanes, kBatchUnit);
inline constexpr int kBatchSpread = kBatchPitch / kBatchUnit;

/// The same pointer, about which the compiler then knows nothing.
template <typename T>
HWY_INLINE T* opaque(T* pointer) {
  asm volatile("" : "+r"(pointer));
  return pointer;
}

/// Reads the corners of a node, whose offsets are to be multiplied by kSpread.
template <int kSpread>
struct Corners {
  const std::uint16_t* window;
  const Node& node;

  HWY_INLINE Words at(std::ptrdiff_t offset) const {
    return hn::LoadU(dw, window + offset * kSpread);
  }
  HWY_INLINE Words operator[](int index) const { return at(node.at[index]); }
  HWY_INLINE Words pair(int first) const { return hn::Add((*this)[first], (*this)[first + 1]); }
  HWY_INLINE Words box(int first) const { return hn::Sub(pair(first), pair(first + 2)); }

  /// LBP: the three differences along a row of the grid.
  HWY_INLINE void across(std::ptrdiff_t row, Words (&differences)[3]) const {
    const Corners line{window + row * kSpread, node};
    for (int i = 0; i < 3; ++i)
      differences[i] = hn::Sub(line[i + 1], line[i]);
  }
};

HWY_INLINE Words doubled(Words v) { return hn::Add(v, v); }

template <int kSpread, int kCount>
HWY_INLINE void sumPiece(const Node& node, const std::uint16_t* const (&windows)[kCount],
                         Words (&values)[kCount]) {
  const auto sumEach = [&](const auto& sum) HWY_ATTR {
    // Else GCC loads the corners that all shapes have before it branches, and runs out of
    // registers.
    const Node& own = *opaque(&node);
    HWY_UNROLL(4)
    for (int k = 0; k < kCount; ++k)
      values[k] = sum(Corners<kSpread>{windows[k], own});
  };
  if (node.shape == Shape::TwoBoxes) {
    sumEach([&](const Corners<kSpread>& c) HWY_ATTR {
      return hn::Add(c.box(0), hn::Mul(c.box(4), broadcastWord(node.factor)));
    });
  } else if (node.shape == Shape::TwoBands) {
    sumEach([&](const Corners<kSpread>& c)
                HWY_ATTR { return hn::Add(c.box(0), doubled(hn::Sub(c[4], c[5]))); });
  } else {
    sumEach([&](const Corners<kSpread>& c) HWY_ATTR {
      const Words inner = hn::Sub(doubled(c[8]), hn::Add(c.pair(4), c.pair(6)));
      return hn::Mul(hn::Add(hn::Add(c.pair(0), c.pair(2)), doubled(inner)),
                     broadcastWord(node.factor));
    });
  }
}

/// Each signed word, times 2^16.
HWY_INLINE Halves<Floats> toFloats(Words values) {
  const Halves<Ints> wide = widenHigh(values);
  return {hn::ConvertTo(df, wide.even), hn::ConvertTo(df, wide.odd)};
}

HWY_INLINE Halves<Floats> operator+(const Halves<Floats>& a, const Halves<Floats>& b) {
  return {hn::Add(a.even, b.even), hn::Add(a.odd, b.odd)};
}

/// The lanes whose LBP code is not among `codes`. `darker(row, column)` is the mask of those in
/// which that cell is darker than the middle one.
template <typename Darker>
HWY_INLINE Mask lacksCode(const std::uint8_t* codes, const Darker& darker) {
  // At odd indices only, so that the high byte of a word looks up no bit.
  alignas(16) static constexpr std::uint8_t kBits[16] = {0, 1,  0, 2,  0, 4,  0, 8,
                                                         0, 16, 0, 32, 0, 64, 0, 128};
  const Words bit = numberOf({hn::FirstN(ds, kLanes), darker(1, 0), darker(2, 0), darker(2, 1)});
  const Words byte = numberOf({darker(2, 2), darker(1, 2), darker(0, 2), darker(0, 1)});
  const Words bits = hn::IfThenElse(hn::RebindMask(dw, darker(0, 0)), lookUp(codes + 16, byte),
                                    lookUp(codes, byte));
  return hn::Eq(hn::BitCast(ds, hn::And(bits, lookUp(kBits, bit))), hn::Zero(ds));
}

/// Compares the cells as lanes of `d`.
template <int kSpread, typename D>
HWY_INLINE Mask testCells(D d, const Node& node, const std::uint16_t* window,
                          const std::uint8_t* codes) {
  Words lines[4][3];
  for (int row = 0; row < 4; ++row)
    Corners<kSpread>{window, node}.across(node.at[4 + row], lines[row]);
  const auto cell = [&](int row, int column) HWY_ATTR {
    return hn::BitCast(d, hn::Sub(lines[row + 1][column], lines[row][column]));
  };
  return lacksCode(codes, [&](int row, int column) HWY_ATTR {
    return hn::RebindMask(ds, hn::Lt(cell(row, column), cell(1, 1)));
  });
}

template <int kSpread>
HWY_NOINLINE Mask testStrips(const Node& node, const std::uint16_t* window,
                             const std::uint8_t* codes) {
  Halves<Floats> cells[3][3];
  for (int row = 0; row < 3; ++row) {
    for (Halves<Floats>& cell : cells[row])
      cell = {hn::Zero(df), hn::Zero(df)};
    for (const Node* strip = &node + 1; strip <= &node + node.parts; ++strip) {
      Words top[3];
      Words bottom[3];
      const Corners<kSpread> corners{window, *strip};
      corners.across(strip->at[4 + row], top);
      corners.across(strip->at[4 + row] + strip->at[7], bottom);
      for (int i = 0; i < 3; ++i)
        cells[row][i] = cells[row][i] + toFloats(hn::Sub(bottom[i], top[i]));
    }
  }
  return lacksCode(codes, [&](int row, int column) HWY_ATTR {
    const Halves<Floats>& cell = cells[row][column];
    return negative(hn::BitCast(di, hn::Sub(cell.even, cells[1][1].even)),
                    hn::BitCast(di, hn::Sub(cell.odd, cells[1][1].odd)));
  });
}

/// Gives `use` the function from a vector's corner to the lanes that go right. Without kStrips it
/// makes no call, for which the caller would spill its vectors.
template <int kSpread, bool kStrips, typename Use>
HWY_INLINE auto testLbp(const Node& node, const Program& program, const Use& use) {
  const std::uint8_t* codes = program.codes[node.factor].data();
  const auto compareAs = [&](auto d) HWY_ATTR {
    const Node& own = *opaque(&node);
    return use([&](const std::uint16_t* window)
                   HWY_ATTR { return testCells<kSpread>(d, own, window, codes); });
  };
  // Only signed words compare in one instruction on all processors.
  if (HWY_LIKELY(node.shape == Shape::SmallCells))
    return compareAs(ds);
  if (!kStrips || node.shape == Shape::Cells)
    return compareAs(dw);
  return use([&](const std::uint16_t* window)
                 HWY_ATTR { return testStrips<kSpread>(node, window, codes); });
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
