// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/luma_rows.h"

#include <algorithm>
#include <cstring>

#include "image/sample_layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/luma_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using std::uint16_t;
using std::uint8_t;

using Words = hn::CappedTag<uint16_t, Image<uint8_t>::kPadding>;
using Bytes = hn::Rebind<uint8_t, Words>;

/// Narrows words that are all below 256.
HWY_INLINE void storeBytes(hn::Vec<Words> words, uint8_t* out) {
  hn::StoreU(hn::DemoteTo(Bytes(), hn::BitCast(hn::RebindToSigned<Words>(), words)), Bytes(), out);
}

HWY_INLINE hn::Vec<Words> loadBytes(const uint8_t* in) {
  return hn::PromoteTo(Words(), hn::LoadU(Bytes(), in));
}

// Each reader takes whole vectors from `x` on, and returns the first pixel that it left.

/// Samples two bytes apart: the high bits of a word, or the luma of packed 4:2:2.
int readWords(const uint8_t* in, int shift, int width, uint8_t* out) {
  int x = 0;
#if HWY_TARGET != HWY_SCALAR
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  const int lanes = int(hn::Lanes(d));
  // Strictly less: in UYVY the byte after the last luma is not ours.
  for (; x + lanes < width; x += lanes) {
    const auto words = hn::BitCast(d, hn::LoadU(bytes, in + 2 * x));
    storeBytes(hn::And(hn::ShiftRightSame(words, shift), hn::Set(d, 0xFF)), out + x);
  }
#else
  (void)in, (void)shift, (void)width, (void)out;
#endif
  return x;
}

/// `in` is the first colour byte of a pixel, and `weights` are in memory order.
template <int kStep>
int readRgb(const uint8_t* in, const std::array<int, 3>& weights, int width, uint8_t* out) {
  int x = 0;
#if HWY_TARGET != HWY_SCALAR
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  const int lanes = int(hn::Lanes(bytes));
  const auto low = hn::Set(d, 0xFF);
  for (; x + lanes < width; x += lanes) {
    hn::Vec<decltype(bytes)> color[4];
    if constexpr (kStep == 3)
      hn::LoadInterleaved3(bytes, in + 3 * x, color[0], color[1], color[2]);
    else
      hn::LoadInterleaved4(bytes, in + 4 * x, color[0], color[1], color[2], color[3]);
    auto even = hn::Set(d, 128);
    auto odd = even;
    for (int c = 0; c < 3; ++c) {
      const auto pairs = hn::BitCast(d, color[c]);
      const auto weight = hn::Set(d, uint16_t(weights[c]));
      even = hn::Add(even, hn::Mul(hn::And(pairs, low), weight));
      odd = hn::Add(odd, hn::Mul(hn::ShiftRight<8>(pairs), weight));
    }
    const auto luma = hn::Or(hn::ShiftRight<8>(even), hn::AndNot(low, odd));
    hn::StoreU(hn::BitCast(bytes, luma), bytes, out + x);
  }
#else
  (void)in, (void)weights, (void)width, (void)out;
#endif
  return x;
}

/// `in` starts a group of six pixels.
int readV210(const uint8_t* in, int width, uint8_t* out) {
  int x = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<uint16_t> words;
  const V210Group& luma = kV210Groups[0];
  alignas(16) static constexpr uint8_t kPack[16] = {1, 3, 5, 7, 9, 11};
  for (; x + 16 <= width; x += 6, in += 16) {
    const auto spread = hn::TableLookupBytes(hn::LoadU(bytes, in), hn::Load(bytes, luma.spread));
    const auto lifted = hn::Mul(hn::BitCast(words, spread), hn::Load(words, luma.lift));
    hn::StoreU(hn::TableLookupBytes(hn::BitCast(bytes, lifted), hn::Load(bytes, kPack)), bytes,
               out + x);
  }
#else
  (void)in, (void)width, (void)out;
#endif
  return x;
}

void readRgbRow(const Frame& frame, int y, uint8_t* out) {
  const auto& channels = frame.channels;
  const int step = channels[0].step;
  const uint8_t* first = std::min({channels[0].data, channels[1].data, channels[2].data});
  const std::array<int, 3> byColor = lumaWeights(frame.matrix);
  std::array<int, 3> weights{};
  for (int c = 0; c < 3; ++c)
    weights.at(channels[c].data - first) = byColor[c];

  const uint8_t* in = first + y * channels[0].stride + frame.crop.x * step;
  const int width = frame.crop.width;
  int x = step == 3 ? readRgb<3>(in, weights, width, out) : readRgb<4>(in, weights, width, out);
  for (in += x * step; x < width; ++x, in += step)
    out[x] = uint8_t((in[0] * weights[0] + in[1] * weights[1] + in[2] * weights[2] + 128) >> 8);
}

void readLumaRow(const Frame& frame, int y, uint8_t* out) {
  if (frame.model == ColorModel::Rgb)
    return readRgbRow(frame, y, out);

  const uint8_t* row = frame.channels[0].row(y);
  const int width = frame.crop.width;
  const auto place = [&](int x) { return samplePlace(frame, 0, frame.crop.x + x); };
  const auto readEach = [&](int x, int end) {
    for (; x < end; ++x) {
      const auto [offset, shift] = place(x);
      out[x] = frame.storage == Storage::Byte ? row[offset] : topByte(row + offset, shift);
    }
  };
  if (frame.storage == Storage::V210) {
    const int head = std::min((6 - frame.crop.x % 6) % 6, width);
    readEach(0, head);
    readEach(head + readV210(row + (frame.crop.x + head) / 6 * 16, width - head, out + head),
             width);
  } else if (frame.channels[0].step == 2) {
    readEach(readWords(row + place(0).offset, place(0).shift, width, out), width);
  } else {
    std::memcpy(out, row + frame.crop.x, width);
  }
}

void mixRows(const uint8_t* a, const uint8_t* b, int weight, int width, uint8_t* out) {
  const Words d;
  for (int x = 0; x < width; x += int(hn::Lanes(d))) {
    const auto sum = hn::Add(hn::Mul(loadBytes(a + x), hn::Set(d, uint16_t(256 - weight))),
                             hn::Mul(loadBytes(b + x), hn::Set(d, uint16_t(weight))));
    storeBytes(hn::ShiftRight<8>(hn::Add(sum, hn::Set(d, 128))), out + x);
  }
}

void stretchRow(const RowStretch& stretch, const uint8_t* in, uint8_t* out) {
  for (const RowStretch::Group& group : stretch.groups) {
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<uint16_t> d;
    const hn::Full128<uint8_t> bytes;
    const hn::Full64<uint8_t> half;
    const auto index = hn::LoadU(half, group.left);
    const auto pick = [&](int offset) HWY_ATTR {
      return hn::PromoteTo(
          d, hn::TableLookupBytes(hn::LoadU(bytes, in + group.start + offset), index));
    };
    const auto left = pick(0);
    // The difference wraps, but the true sum fits 16 bits.
    const auto sum = hn::Add(hn::Add(hn::ShiftLeft<8>(left), hn::Set(d, 128)),
                             hn::Mul(hn::Sub(pick(1), left), hn::LoadU(d, group.rightWeight)));
    const auto mixed = hn::BitCast(hn::Full128<int16_t>(), hn::ShiftRight<8>(sum));
    hn::StoreU(hn::DemoteTo(half, mixed), half, out);
#else
    for (int i = 0; i < RowStretch::kGroup; ++i) {
      const uint8_t* left = in + group.start + group.left[i];
      out[i] = uint8_t((left[0] * 256 + (left[1] - left[0]) * group.rightWeight[i] + 128) >> 8);
    }
#endif
    out += RowStretch::kGroup;
  }
}

constexpr int kTile = 16;

void transposeTile(LumaPlane in, Plane<uint8_t> out) {
#if HWY_TARGET != HWY_SCALAR
  if (in.size() == Size{kTile, kTile}) {
    const hn::Full128<uint8_t> d;
    hn::Vec<decltype(d)> rows[kTile];
    for (int i = 0; i < kTile; ++i)
      rows[i] = hn::LoadU(d, in.row(i));
    // Four perfect shuffles of 16 rows swap the four bits of the row with those of the column.
    for (int round = 0; round < 4; ++round) {
      hn::Vec<decltype(d)> before[kTile];
      std::copy_n(rows, kTile, before);
      for (int i = 0; i < kTile / 2; ++i) {
        rows[2 * i] = hn::InterleaveLower(d, before[i], before[i + kTile / 2]);
        rows[2 * i + 1] = hn::InterleaveUpper(d, before[i], before[i + kTile / 2]);
      }
    }
    for (int i = 0; i < kTile; ++i)
      hn::StoreU(rows[i], d, out.row(i));
    return;
  }
#endif
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x)
      out.at(y, x) = in.at(x, y);
  }
}

void transpose(LumaPlane in, Plane<uint8_t> out) {
  for (int x = 0; x < in.width; x += kTile) {
    for (int y = 0; y < in.height; y += kTile) {
      const Box tile = intersection(Box{x, y, kTile, kTile}, Box::of(in.size()));
      transposeTile(in.part(tile), out.part({y, x, tile.height, tile.width}));
    }
  }
}

}  // namespace spot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot {

HWY_EXPORT(readLumaRow);
HWY_EXPORT(mixRows);
HWY_EXPORT(stretchRow);
HWY_EXPORT(transpose);

void readLumaRow(const Frame& frame, int y, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(readLumaRow)(frame, y, out);
}

void mixRows(const std::uint8_t* a, const std::uint8_t* b, int weight, int width,
             std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(mixRows)(a, b, weight, width, out);
}

RowStretch::RowStretch(int from, int to) : groups((to + kGroup - 1) / kGroup) {
  for (int x = 0; x < int(groups.size()) * kGroup; ++x) {
    const double position = std::clamp((x + 0.5) * from / to - 0.5, 0.0, from - 1.0);
    const int left = int(position);
    Group& group = groups[x / kGroup];
    if (x % kGroup == 0)
      group.start = left;
    group.left[x % kGroup] = std::uint8_t(left - group.start);
    group.rightWeight[x % kGroup] = std::uint16_t(std::lround((position - left) * 256));
  }
}

void RowStretch::operator()(const std::uint8_t* in, std::uint8_t* out) const {
  HWY_DYNAMIC_DISPATCH(stretchRow)(*this, in, out);
}

void transpose(LumaPlane in, Plane<std::uint8_t> out) { HWY_DYNAMIC_DISPATCH(transpose)(in, out); }

}  // namespace spot
#endif
