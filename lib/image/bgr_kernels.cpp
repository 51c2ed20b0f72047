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
/// Loops over a few taps pay for themselves by making this many vectors at once.
constexpr int kVectors = std::min(4, 64 / kWords);
constexpr int kRun = kVectors * kWords;

/// The stored rows under one output row. Their weights sum to 256.
struct RowTaps {
  std::array<const std::uint8_t*, AreaAxis::kWidest + 1> rows;
  std::array<std::uint16_t, AreaAxis::kWidest + 1> weights;
  int count = 0;

  RowTaps(const Channel& channel, const AreaAxis& axis, int y) {
    const int position = axis.at(y);
    const int first = position >> 8;
    const int share = 65536 / axis.width + 1;
    for (int i = 0, before = 0; before < 256; ++i) {
      const int upTo = std::min(256, (((first + i + 1) * 256 - position) * share + 32768) >> 16);
      rows[count] = channel.row(axis.lines.first + (first + i) * axis.lines.step);
      weights[count] = std::uint16_t(upTo - before);
      count += upTo > before;
      before = upTo;
    }
  }
};

#if HWY_TARGET != HWY_SCALAR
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
    // Loaded as bytes, since a channel may start at an odd address.
    const hn::Repartition<std::uint8_t, Words> bytes;
    auto samples = hn::BitCast(d, hn::LoadU(bytes, at));
    if constexpr (kStep == 4)
      samples = hn::ConcatEven(d, hn::BitCast(d, hn::LoadU(bytes, at + 2 * kWords)), samples);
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
  if (limit < kRun)
    return begin;
  end = std::min(end, limit);
  for (int next = begin; next < end; next += kRun) {
    const int x = std::min(next, limit - kRun);
    hn::Vec<Words> sum[kVectors];
    std::fill_n(sum, kVectors, hn::Zero(d));
    for (int i = 0; i < taps.count; ++i) {
      const std::uint8_t* const row = taps.rows[i] + (origin + x) * kStep;
      for (int v = 0; v < kVectors; ++v) {
        const auto samples = loadSamples<kStorage, kStep>(row + v * kWords * kStep, shift);
        sum[v] = hn::Add(sum[v], hn::Mul(samples, hn::Set(d, taps.weights[i])));
      }
    }
    for (int v = 0; v < kVectors; ++v)
      hn::StoreU(sum[v], d, sums + x + v * kWords);
  }
  return std::max(begin, end);
}

/// The same for v210, where sample `begin` must start a group.
int sumGroups(const RowTaps& taps, const V210Group& group, int origin, int begin, int end,
              int limit, std::uint16_t* sums) {
  constexpr int kGroupWords = V210Group::kBytes / 2;
  constexpr int kGroups = kWords / kGroupWords;
  const Words d;
  const hn::Repartition<std::uint8_t, Words> bytes;
  const auto spread = hn::LoadDup128(bytes, group.spread);
  const auto lift = hn::LoadDup128(d, group.lift);
  const int samples = group.samples;
  int x = begin;
  for (int at = (origin + x) / samples * V210Group::kBytes;
       x < end && x + kGroups * samples <= limit; at += kGroups * V210Group::kBytes) {
    auto sum = hn::Zero(d);
    for (int i = 0; i < taps.count; ++i) {
      const auto words = hn::TableLookupBytes(hn::LoadU(bytes, taps.rows[i] + at), spread);
      const auto levels = hn::ShiftRight<8>(hn::Mul(hn::BitCast(d, words), lift));
      sum = hn::Add(sum, hn::Mul(levels, hn::Set(d, taps.weights[i])));
    }
    HWY_ALIGN std::uint16_t padded[kWords];
    hn::Store(sum, d, padded);
    // Each group overwrites the padding of the one before.
    for (int g = 0; g < kGroups; ++g, x += samples)
      std::copy_n(padded + g * kGroupWords, kGroupWords, sums + x);
  }
  return x;
}
#endif

/// The weighted sums of columns `begin` up to `end`, which have 8 bits of fraction.
void sumRows(const Frame& frame, int channel, const RowTaps& taps, const Lines& columns, int begin,
             int end, std::uint16_t* sums) {
  using enum Storage;
  const auto sumEach = [&](int from, int to) {
    for (int x = from; x < to; ++x) {
      const auto [offset, shift] = samplePlace(frame, channel, columns.first + x);
      int sum = 0;
      for (int i = 0; i < taps.count; ++i) {
        const std::uint8_t* const at = taps.rows[i] + offset;
        sum += taps.weights[i] * (frame.storage == Byte ? *at : topByte(at, shift));
      }
      sums[x] = std::uint16_t(sum);
    }
  };
#if HWY_TARGET != HWY_SCALAR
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
  } else if (frame.storage == V210) {
    const V210Group& group = kV210Groups[channel];
    int whole = begin - (columns.first + begin) % group.samples;
    if (whole < 0) {
      whole += group.samples;
      sumEach(begin, std::min(whole, end));
    }
    begin = sumGroups(taps, group, columns.first, whole, end, columns.count, sums);
  }
#endif
  sumEach(begin, end);
}

/// Rounds levels with 8 bits of fraction.
HWY_INLINE void storeLevels(hn::Vec<Words> levels, std::uint8_t* out) {
  const auto whole = hn::ShiftRight<8>(hn::Add(levels, hn::Set(Words(), 128)));
  hn::StoreU(hn::DemoteTo(Bytes(), hn::BitCast(SignedWords(), whole)), Bytes(), out);
}

/// The means of `width` neighbours, from each of the first `count` sums on.
void averageNeighbors(const std::uint16_t* sums, int width, int count, std::uint8_t* means) {
  const Words d;
  const auto share = hn::Set(d, std::uint16_t(65535 / width));
  for (int x = 0; x < count; x += kRun) {
    hn::Vec<Words> mean[kVectors];
    std::fill_n(mean, kVectors, hn::Zero(d));
    for (int i = 0; i < width; ++i)
      for (int v = 0; v < kVectors; ++v)
        mean[v] = hn::Add(mean[v], hn::MulHigh(hn::LoadU(d, sums + x + v * kWords + i), share));
    for (int v = 0; v < kVectors; ++v)
      storeLevels(mean[v], means + x + v * kWords);
  }
}

constexpr int kGroup = 8;

/// Copies the two samples at each of a group of places, which rise or fall, from every row into a
/// word. One load and shuffle serves all the places in 16 bytes.
HWY_INLINE void gatherPairs(LumaPlane rows, const std::int16_t* places,
                            Plane<std::uint16_t> pairs) {
#if HWY_TARGET == HWY_SCALAR
  for (int y = 0; y < rows.height; ++y)
    for (int i = 0; i < kGroup; ++i)
      pairs.at(i, y) = std::uint16_t(rows.at(places[i], y) | rows.at(places[i] + 1, y) << 8);
#else
  const hn::Full128<std::int16_t> words;
  const hn::Full128<std::uint8_t> bytes;
  const auto [first, last] = std::minmax(places[0], places[kGroup - 1]);
  for (int from = first; from <= last; from += 15) {
    const auto at = hn::Sub(hn::LoadU(words, places), hn::Set(words, std::int16_t(from)));
    const auto here = hn::And(hn::Gt(at, hn::Set(words, -1)), hn::Lt(at, hn::Set(words, 15)));
    const auto both = hn::Add(hn::Mul(at, hn::Set(words, 0x101)), hn::Set(words, 0x100));
    const auto order = hn::BitCast(bytes, hn::IfThenElse(here, both, hn::Set(words, -1)));
    for (int y = 0; y < rows.height; ++y) {
      auto* const out = reinterpret_cast<std::uint8_t*>(pairs.row(y));
      const auto found = hn::TableLookupBytesOr0(hn::LoadU(bytes, rows.row(y) + from), order);
      hn::StoreU(from == first ? found : hn::Or(found, hn::LoadU(bytes, out)), bytes, out);
    }
  }
#endif
}

/// Between two neighbouring means lies the mean of an area with fractional ends. The means start at
/// line `begin`, and the outputs at `first`.
void interpolate(LumaPlane means, int begin, const AreaAxis& axis, int first,
                 Plane<std::uint8_t> out) {
  constexpr int kChunk = 64;
  const Words d;
  for (int left = 0; left < out.width; left += kChunk) {
    std::int16_t places[kChunk];
    std::uint16_t weights[kChunk];
    for (int i = 0; i < kChunk; ++i) {
      const int fixed = axis.at(first + std::min(left + i, out.width - 1));
      places[i] = std::int16_t((fixed >> 8) - begin);
      weights[i] = fixed & 255;
    }
    const int count = std::min(kChunk, out.width - left);
    std::uint16_t pairs[AreaScratch::kMostRows][kChunk];
    for (int x = 0; x < count; x += kGroup)
      gatherPairs(means, places + x, {&pairs[0][x], kGroup, out.height, kChunk});
    for (int y = 0; y < out.height; ++y) {
      for (int x = 0; x < count; x += kWords) {
        const auto pair = hn::LoadU(d, &pairs[y][x]);
        // The difference may wrap, but the sum is at most 255 * 256.
        const auto rise = hn::Sub(hn::ShiftRight<8>(pair), hn::And(pair, hn::Set(d, 255)));
        storeLevels(hn::Add(hn::ShiftLeft<8>(pair), hn::Mul(rise, hn::LoadU(d, weights + x))),
                    out.row(y) + left + x);
      }
    }
  }
}

}  // namespace

void averageChannel(const Frame& frame, int channel, const AreaAxis& columns, const AreaAxis& rows,
                    const Box& part, AreaScratch& scratch, Plane<std::uint8_t> out) {
  const int one = columns.at(part.x) >> 8;
  const int other = columns.at(part.right() - 1) >> 8;
  const int begin = std::min(one, other);
  const int count = std::abs(one - other) + 2;
  // What lies past the last column gets no weight.
  const int end = std::min(begin + count + columns.width - 1, columns.lines.count);
  std::uint16_t* const sums = scratch.sums.row(0);
  for (int top = 0; top < part.height; top += AreaScratch::kMostRows) {
    const int height = std::min(AreaScratch::kMostRows, part.height - top);
    scratch.means.resize({count, height});
    for (int y = 0; y < height; ++y) {
      const RowTaps taps(frame.channels[channel], rows, part.y + top + y);
      sumRows(frame, channel, taps, columns.lines, begin, end, sums);
      averageNeighbors(sums + begin, columns.width, count, scratch.means.row(y));
    }
    interpolate(scratch.means.plane(), begin, columns, part.x,
                out.part({0, top, part.width, height}));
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
                  const Box& part, AreaScratch& scratch, Plane<std::uint8_t> out) {
  HWY_DYNAMIC_DISPATCH(averageChannel)(frame, channel, columns, rows, part, scratch, out);
}

void writeBgr(const std::array<const std::uint8_t*, 3>& channels, bool yuv,
              const ColorTransform& transform, int width, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(interleave)(channels, yuv, transform, width, out);
}

}  // namespace spot
#endif
