// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/bgr_kernels.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/bgr_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint16_t, 32>;
using SignedWords = hn::RebindToSigned<Words>;
using Bytes = hn::Rebind<std::uint8_t, Words>;
constexpr int kWords = int(hn::MaxLanes(Words()));

/// The stored rows under one output row. Their weights sum to 256.
struct RowTaps {
  std::array<const std::uint8_t*, AreaAxis::kWidest + 1> rows;
  std::array<std::uint16_t, AreaAxis::kWidest + 1> weights;
  int count = 0;

  RowTaps(const Channel& channel, const AreaAxis& axis, int y) {
    const float position = axis.at(y);
    const int first = int(position);
    const float share = 256.0F / float(axis.width);
    for (int i = 0, before = 0; before < 256; ++i) {
      const int upTo = std::min(256, int((float(first + i + 1) - position) * share + 0.5F));
      rows[count] = channel.row(axis.lines.first + (first + i) * axis.lines.step);
      weights[count] = std::uint16_t(upTo - before);
      count += upTo > before;
      before = upTo;
    }
  }
};

/// The top 8 bits of samples that are kStep bytes apart. Reads up to the next sample.
template <Storage kStorage, int kStep>
HWY_INLINE hn::Vec<Words> loadSamples(const std::uint8_t* at, int shift) {
  const Words d;
  if constexpr (kStep == 1) {
    return hn::PromoteTo(d, hn::LoadU(Bytes(), at));
  } else if constexpr (kStep == 3) {
    hn::Vec<Bytes> samples, second, third;
    hn::LoadInterleaved3(Bytes(), at, samples, second, third);
    return hn::PromoteTo(d, samples);
  } else {
    hn::Vec<Words> samples, second;
    if constexpr (kStep == 2)
      samples = hn::LoadU(d, reinterpret_cast<const std::uint16_t*>(at));
    else
      hn::LoadInterleaved2(d, reinterpret_cast<const std::uint16_t*>(at), samples, second);
    if constexpr (kStorage == Storage::Word)
      samples = hn::ShiftRightSame(samples, shift);
    return hn::And(samples, hn::Set(d, 255));
  }
}

/// Sums samples from `begin` towards `end`, and says how far it came. It reads none from `limit`
/// on.
template <Storage kStorage, int kStep>
int sumVectors(const RowTaps& taps, int shift, int origin, int begin, int end, int limit,
               std::uint16_t* sums) {
  const Words d;
  if (HWY_TARGET == HWY_SCALAR || limit < kWords)
    return begin;
  end = std::min(end, limit);
  for (int next = begin; next < end; next += kWords) {
    const int x = std::min(next, limit - kWords);
    auto sum = hn::Zero(d);
    for (int i = 0; i < taps.count; ++i) {
      const auto samples = loadSamples<kStorage, kStep>(taps.rows[i] + (origin + x) * kStep, shift);
      sum = hn::Add(sum, hn::Mul(samples, hn::Set(d, taps.weights[i])));
    }
    hn::StoreU(sum, d, sums + x);
  }
  return std::max(begin, end);
}

/// The weighted sums of columns `begin` up to `end`, which have 8 bits of fraction.
void sumRows(const Frame& frame, int channel, const RowTaps& taps, const Lines& columns, int begin,
             int end, std::uint16_t* sums) {
  using enum Storage;
  constexpr std::array kOfBytes{sumVectors<Byte, 1>, sumVectors<Byte, 2>, sumVectors<Byte, 3>,
                                sumVectors<Byte, 4>};
  const int step = frame.channels[channel].step;
  const auto vectors = frame.storage == Byte && step <= 4   ? kOfBytes[step - 1]
                       : frame.storage == Word && step == 2 ? sumVectors<Word, 2>
                       : frame.storage == Word && step == 4 ? sumVectors<Word, 4>
                                                            : nullptr;
  if (vectors) {
    begin = vectors(taps, samplePlace(frame, channel, 0).shift, columns.first, begin, end,
                    columns.count - (step > 1), sums);
  }
  for (int x = begin; x < end; ++x) {
    const auto [offset, shift] = samplePlace(frame, channel, columns.first + x);
    int sum = 0;
    for (int i = 0; i < taps.count; ++i) {
      const std::uint8_t* const at = taps.rows[i] + offset;
      sum += taps.weights[i] * (frame.storage == Byte ? *at : topByte(at, shift));
    }
    sums[x] = std::uint16_t(sum);
  }
}

/// The means of `width` neighbours, from each of `begin` up to `end` on.
void averageNeighbors(const std::uint16_t* sums, int width, int begin, int end,
                      std::uint16_t* means) {
  const Words d;
  const auto share = hn::Set(d, std::uint16_t(65536 / width));
  for (int x = begin; x < end; x += kWords) {
    auto mean = hn::Zero(d);
    for (int i = 0; i < width; ++i)
      mean = hn::Add(mean, hn::MulHigh(hn::LoadU(d, sums + x + i), share));
    hn::StoreU(mean, d, means + x);
  }
}

/// Between two neighbouring means lies the mean of an area with fractional ends.
void interpolate(const std::uint16_t* means, const AreaAxis& axis, int first, int count,
                 std::uint8_t* out) {
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> integers;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const int lanes = int(hn::Lanes(d));
  const auto start = hn::Set(d, axis.start);
  const auto pitch = hn::Set(d, axis.pitch);
  const auto last = hn::Set(d, float(axis.lines.count - axis.width));
  auto outputs = hn::Iota(d, float(first));
  for (int x = 0; x < count; x += lanes, outputs = hn::Add(outputs, hn::Set(d, float(lanes)))) {
    const auto at = hn::Min(hn::Max(hn::Add(start, hn::Mul(outputs, pitch)), hn::Zero(d)), last);
    const auto fixed = hn::NearestInt(hn::Mul(at, hn::Set(d, 256.0F)));
    const auto pairs = hn::GatherOffset(integers, reinterpret_cast<const std::int32_t*>(means),
                                        hn::ShiftLeft<1>(hn::ShiftRight<8>(fixed)));
    const auto left = hn::And(pairs, hn::Set(integers, 0xFFFF));
    const auto right = hn::And(hn::ShiftRight<16>(pairs), hn::Set(integers, 0xFFFF));
    const auto rise = hn::Mul(hn::Sub(right, left), hn::And(fixed, hn::Set(integers, 255)));
    const auto level = hn::Add(hn::Add(hn::ShiftLeft<8>(left), rise), hn::Set(integers, 1 << 15));
    hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<16>(level)), bytes, out + x);
  }
}

}  // namespace

void averageChannel(const Frame& frame, int channel, const AreaAxis& columns, const AreaAxis& rows,
                    const Box& part, Plane<std::uint16_t> scratch, Plane<std::uint8_t> out) {
  const int one = int(columns.at(part.x));
  const int other = int(columns.at(part.right() - 1));
  const int begin = std::min(one, other);
  const int end = std::max(one, other) + 2;  // With the neighbour, or what rounding reaches.
  std::uint16_t* const sums = scratch.row(0);
  std::uint16_t* const means = scratch.row(columns.width > 1 ? 1 : 0);
  for (int y = 0; y < part.height; ++y) {
    // What lies past the last column gets no weight.
    sumRows(frame, channel, RowTaps(frame.channels[channel], rows, part.y + y), columns.lines,
            begin, std::min(end + columns.width - 1, columns.lines.count), sums);
    if (columns.width > 1)
      averageNeighbors(sums, columns.width, begin, end, means);
    interpolate(means, columns, part.x, part.width, out.row(y));
  }
}

/// Levels enter with 7 bits of fraction and factors have 13, which leaves 4.
void interleave(const std::array<const std::uint8_t*, 3>& channels, bool yuv,
                const ColorTransform& transform, int width, std::uint8_t* out) {
  const SignedWords d;
  const auto factor = [&](float value) HWY_ATTR { return hn::Set(d, std::int16_t(value * 8192)); };
  const auto gain = factor(transform.gain);
  const auto blueOfU = factor(transform.blueOfU);
  const auto greenOfU = factor(transform.greenOfU);
  const auto greenOfV = factor(transform.greenOfV);
  const auto redOfV = factor(transform.redOfV);
  const int black = transform.black;
  const auto narrowed = [&](auto sum) HWY_ATTR {
    return hn::DemoteTo(Bytes(), hn::ShiftRight<4>(hn::Add(sum, hn::Set(d, 9))));
  };
  for (int x = 0; x < width; x += kWords) {
    const auto level = [&](int channel, int zero) HWY_ATTR {
      const auto levels = hn::PromoteTo(d, hn::LoadU(Bytes(), channels[channel] + x));
      return hn::ShiftLeft<7>(hn::Sub(levels, hn::Set(d, std::int16_t(zero))));
    };
    auto red = hn::MulHigh(level(0, black), gain);
    auto green = red;
    auto blue = red;
    if (yuv) {
      const auto u = level(1, 128);
      const auto v = level(2, 128);
      red = hn::Add(red, hn::MulHigh(v, redOfV));
      green = hn::Add(green, hn::Add(hn::MulHigh(u, greenOfU), hn::MulHigh(v, greenOfV)));
      blue = hn::Add(blue, hn::MulHigh(u, blueOfU));
    } else {
      green = hn::MulHigh(level(1, black), gain);
      blue = hn::MulHigh(level(2, black), gain);
    }
    hn::StoreInterleaved3(narrowed(blue), narrowed(green), narrowed(red), Bytes(), out + 3 * x);
  }
}

}  // namespace spot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot {

HWY_EXPORT(averageChannel);
HWY_EXPORT(interleave);

void averageAreas(const Frame& frame, int channel, const AreaAxis& columns, const AreaAxis& rows,
                  const Box& part, Plane<std::uint16_t> scratch, Plane<std::uint8_t> out) {
  HWY_DYNAMIC_DISPATCH(averageChannel)(frame, channel, columns, rows, part, scratch, out);
}

void writeBgr(const std::array<const std::uint8_t*, 3>& channels, bool yuv,
              const ColorTransform& transform, int width, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(interleave)(channels, yuv, transform, width, out);
}

}  // namespace spot
#endif
