// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/kernels.h"

#include <algorithm>
#include <cstring>

#include "background/motion.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "background/kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::background::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Word = BitMask::Word;
constexpr int kWordBits = BitMask::kWordBits;

/// Does one word's worth of pixels, and returns the word.
HWY_INLINE Word compareAndLearnWord(const std::uint8_t* HWY_RESTRICT pixels, MeanStep step,
                                    std::int16_t* HWY_RESTRICT means,
                                    std::uint16_t* HWY_RESTRICT sums) {
  const hn::CappedTag<std::int16_t, kWordBits> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  Word word = 0;
  HWY_UNROLL(8)
  for (size_t x = 0; x < kWordBits; x += hn::Lanes(d)) {
    const auto pixel = hn::PromoteTo(du, hn::LoadU(d8, pixels + x));
    hn::StoreU(hn::Add(hn::LoadU(du, sums + x), pixel), du, sums + x);

    const auto mean = hn::LoadU(d, means + x);
    const auto error = hn::Sub(hn::ShiftLeft<kMeanFractionBits>(hn::BitCast(d, pixel)), mean);
    const auto changed = hn::Gt(hn::Abs(error), hn::Set(d, step.threshold));
    const auto rate =
        hn::IfThenElse(changed, hn::Set(d, step.changedRate), hn::Set(d, step.stillRate));
    hn::StoreU(hn::Add(mean, hn::MulFixedPoint15(error, rate)), d, means + x);

    Word bits = 0;
    hn::StoreMaskBits(d, changed, reinterpret_cast<std::uint8_t*>(&bits));
    word |= bits << x;
  }
  return word;
}

void compareAndLearn(LumaPlane picture, int top, int bottom, MeanStep step,
                     Plane<std::int16_t> means, BitMask& changed, std::uint16_t* columnSums) {
  for (int y = top; y < bottom; ++y) {
    const std::uint8_t* pixels = picture.row(y);
    const std::uint8_t* soon = picture.row(std::min(y + 4, picture.height - 1));
    std::int16_t* mean = means.row(y);
    // With several cameras on a core, the means have left the caches too.
    const std::int16_t* nextMean = means.row(std::min(y + 1, picture.height - 1));
    Word* word = changed.row(y);
    int x = 0;
    for (; x + kWordBits <= picture.width; x += kWordBits) {
      hwy::Prefetch(soon + x);
      hwy::Prefetch(nextMean + x);
      hwy::Prefetch(nextMean + x + kWordBits / 2);
      *word++ = compareAndLearnWord(pixels + x, step, mean + x, columnSums + x);
    }
    if (x < picture.width) {
      std::uint8_t last[kWordBits] = {};
      std::memcpy(last, pixels + x, picture.width - x);
      *word = compareAndLearnWord(last, step, mean + x, columnSums + x);
    }
  }
}

void sumCells(const std::uint16_t* columnSums, int side, std::span<float> cells) {
  const hn::CappedTag<std::int32_t, 16> d;
  const hn::Rebind<std::uint16_t, decltype(d)> d16;
  for (float& cell : cells) {
    auto sum = hn::Zero(d);
    for (int x = 0; x < side; x += int(hn::Lanes(d))) {
      const auto columns = hn::PromoteTo(d, hn::LoadU(d16, columnSums + x));
      sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(d, side - x), columns));
    }
    cell = float(hn::GetLane(hn::SumOfLanes(d, sum)));
    columnSums += side;
  }
}

void countBlocks(const BitMask& mask, Image<std::uint8_t>& counts) {
  const hn::CappedTag<std::uint8_t, Image<std::uint8_t>::kPadding> d;
  const Size blocks = counts.size();
  for (int block = 0; block < blocks.height; ++block) {
    const int top = block * Motion::kBlockSide;
    const int bottom = std::min(top + Motion::kBlockSide, mask.size().height);
    for (int x = 0; x < blocks.width; x += int(hn::Lanes(d))) {
      auto count = hn::Zero(d);
      for (int y = top; y < bottom; ++y) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(mask.row(y));
        count = hn::Add(count, hn::PopulationCount(hn::LoadU(d, bytes + x)));
      }
      hn::StoreU(count, d, counts.row(block) + x);
    }
  }
}

void integrate(const Image<std::uint8_t>& counts, Image<std::uint32_t>& integral) {
  const auto [width, height] = counts.size();
  const hn::CappedTag<std::uint32_t, 4> d;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  integral.resize({width + 1, height + 1});
  std::fill_n(integral.row(0), width + 1, 0);
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* count = counts.row(y);
    const std::uint32_t* above = integral.row(y) + 1;
    std::uint32_t* here = integral.row(y + 1) + 1;
    here[-1] = 0;  // Also undoes what the last vector of the row above may have spilled.
    auto before = hn::Zero(d);
    for (int x = 0; x < width; x += int(hn::Lanes(d))) {
      auto sums = hn::PromoteTo(d, hn::LoadU(d8, count + x));
      auto total = sums;
#if HWY_TARGET != HWY_SCALAR
      sums = hn::Add(sums, hn::ShiftLeftLanes<1>(d, sums));
      sums = hn::Add(sums, hn::ShiftLeftLanes<2>(d, sums));
      total = hn::Broadcast<3>(sums);
#endif
      hn::StoreU(hn::Add(hn::Add(sums, before), hn::LoadU(d, above + x)), d, here + x);
      before = hn::Add(before, total);
    }
  }
}

void expand(const BitMask& mask, Image<std::uint8_t>& bytes) {
  const hn::CappedTag<std::uint8_t, kWordBits> d;
  const int words = mask.wordsInRow();
  for (int y = 0; y < mask.size().height; ++y) {
    const Word* row = mask.row(y);
    std::uint8_t* out = bytes.row(y);
    for (int i = 0; i < words; ++i) {
      for (size_t x = 0; x < kWordBits; x += hn::Lanes(d)) {
        const Word bits = row[i] >> x;
        const auto set = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
        hn::StoreU(hn::VecFromMask(d, set), d, out + i * kWordBits + x);
      }
    }
  }
}

void halve(LumaPlane picture, Image<std::uint8_t>& half) {
  const hn::ScalableTag<std::uint16_t> d;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  const hn::RebindToSigned<decltype(d)> di;
  const int lanes = int(hn::Lanes(d));
  const auto sumsOfPairs = [&](const std::uint8_t* pixels) HWY_ATTR {
    const auto pairs = hn::LoadU(d, reinterpret_cast<const std::uint16_t*>(pixels));
    return hn::Add(hn::And(pairs, hn::Set(d, 0xFF)), hn::ShiftRight<8>(pairs));
  };
  const auto [width, height] = half.size();
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* upper = picture.row(2 * y);
    const std::uint8_t* lower = picture.row(2 * y + 1);
    std::uint8_t* out = half.row(y);
    int x = 0;
    for (; x + lanes <= width; x += lanes) {
      const auto sums = hn::Add(sumsOfPairs(upper + 2 * x), sumsOfPairs(lower + 2 * x));
      hn::StoreU(hn::DemoteTo(d8, hn::BitCast(di, hn::ShiftRight<2>(sums))), d8, out + x);
    }
    for (; x < width; ++x)
      out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
  }
}

void countFlashes(const std::uint8_t* before, const std::uint8_t* now, const std::uint8_t* after,
                  int width, std::uint8_t threshold, Flashes& flashes) {
  const hn::CappedTag<std::uint8_t, Image<std::uint8_t>::kPadding> d;
  for (int x = 0; x < width; x += int(hn::Lanes(d))) {
    // FirstN counts in a lane's own type.
    const auto inside = hn::FirstN(d, std::min<size_t>(width - x, hn::Lanes(d)));
    const auto count = [&](auto excess) HWY_ATTR {
      return int(hn::CountTrue(d, hn::And(inside, hn::Gt(excess, hn::Set(d, threshold)))));
    };
    const auto first = hn::LoadU(d, before + x);
    const auto level = hn::LoadU(d, now + x);
    const auto last = hn::LoadU(d, after + x);
    flashes.light += count(hn::SaturatedSub(level, hn::Max(first, last)));
    flashes.dark += count(hn::SaturatedSub(hn::Min(first, last), level));
  }
}

}  // namespace spot::background::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::background {

HWY_EXPORT(compareAndLearn);
HWY_EXPORT(sumCells);
HWY_EXPORT(countBlocks);
HWY_EXPORT(integrate);
HWY_EXPORT(expand);
HWY_EXPORT(halve);
HWY_EXPORT(countFlashes);

void compareAndLearn(LumaPlane picture, int top, int bottom, MeanStep step,
                     Plane<std::int16_t> means, BitMask& changed, std::uint16_t* columnSums) {
  HWY_DYNAMIC_DISPATCH(compareAndLearn)(picture, top, bottom, step, means, changed, columnSums);
}

void sumCells(const std::uint16_t* columnSums, int side, std::span<float> cells) {
  HWY_DYNAMIC_DISPATCH(sumCells)(columnSums, side, cells);
}

void countBlocks(const BitMask& mask, Image<std::uint8_t>& counts) {
  HWY_DYNAMIC_DISPATCH(countBlocks)(mask, counts);
}

void integrate(const Image<std::uint8_t>& counts, Image<std::uint32_t>& integral) {
  HWY_DYNAMIC_DISPATCH(integrate)(counts, integral);
}

void expand(const BitMask& mask, Image<std::uint8_t>& bytes) {
  HWY_DYNAMIC_DISPATCH(expand)(mask, bytes);
}

void halve(LumaPlane picture, Image<std::uint8_t>& half) {
  half.resize({picture.width / 2, picture.height / 2});
  HWY_DYNAMIC_DISPATCH(halve)(picture, half);
}

void countFlashes(const std::uint8_t* before, const std::uint8_t* now, const std::uint8_t* after,
                  int width, std::uint8_t threshold, Flashes& flashes) {
  HWY_DYNAMIC_DISPATCH(countFlashes)(before, now, after, width, threshold, flashes);
}

}  // namespace spot::background
#endif
