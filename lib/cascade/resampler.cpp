// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/resampler.h"

#include <hwy/cache_control.h>

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cascade/resampler.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "cascade/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// Between the two bytes of each word, in 8.8 fixed point.
HWY_INLINE Words blendPairs(Words pairs, Words weights) {
  const Words slope = hn::Sub(hn::ShiftRight<8>(pairs), hn::And(pairs, hn::Set(dw, 255)));
  return hn::Add(hn::ShiftLeft<8>(pairs), hn::Mul(slope, weights));
}

/// Between two rows in 8.8 fixed point, rounded to whole pixels. `weight` is in 1/65536.
HWY_INLINE Words blendRows(Words upper, Words lower, Words weight) {
  // A slope that is negative wraps around, by 2^16, which adds just `weight` to the product.
  const Words step = hn::Sub(hn::MulHigh(hn::Sub(lower, upper), weight),
                             hn::IfThenElseZero(hn::Lt(lower, upper), weight));
  return hn::ShiftRight<8>(hn::Add(hn::Add(upper, step), hn::Set(dw, 128)));
}

template <int kPasses>
HWY_INLINE void resampleInPasses(const std::uint8_t* upper, const std::uint8_t* lower, int weight,
                                 const Resampler::Columns& columns,
                                 std::uint8_t* HWY_RESTRICT out) {
  const hn::Rebind<std::uint8_t, decltype(dw)> bytes;
  const int count = columns.count;
  const std::int32_t* starts = columns.starts.data();
  const std::uint8_t* shuffles = columns.shuffles.data();
  const std::uint16_t* weights = columns.weights.data();
  for (int x = 0; x < count; x += kLanes) {
    const auto resized = [&](const std::uint8_t* row) HWY_ATTR {
      Words pairs = hn::Zero(dw);
      for (int pass = 0; pass < kPasses; ++pass) {
        const size_t at = size_t(pass) * count + x;
        pairs = hn::Or(pairs, gatherPairs(row, starts + at / 8, shuffles + 2 * at));
      }
      return blendPairs(pairs, hn::Load(dw, weights + x));
    };
    const Words pixels =
        blendRows(resized(upper), resized(lower), hn::Set(dw, std::uint16_t(weight << 8)));
    hn::Store(hn::DemoteTo(bytes, hn::BitCast(ds, pixels)), bytes, out + x);
  }
}

/// `weight` is that of the lower row, in 1/256 and under 1.
HWY_FLATTEN void resampleBetween(const std::uint8_t* upper, const std::uint8_t* lower, int weight,
                                 const Resampler::Columns& columns, std::uint8_t* out) {
  switch (columns.passes) {
    case 1:
      return resampleInPasses<1>(upper, lower, weight, columns, out);
    case 2:
      return resampleInPasses<2>(upper, lower, weight, columns, out);
    case 4:
      return resampleInPasses<4>(upper, lower, weight, columns, out);
    default:
      return resampleInPasses<8>(upper, lower, weight, columns, out);
  }
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::cascade {

HWY_EXPORT(resampleBetween);

namespace {

constexpr int kBlockBytes = 16;
constexpr int kRowsAhead = 3;

/// Two neighbouring source samples, and the weight of the second in 1/256.
struct Tap {
  int first;
  int second;
  int weight;
};

/// OpenCV takes the reciprocal of the inverse, which can differ from the quotient in its last bit.
double scaleBetween(int source, int resized) { return 1 / (double(resized) / source); }

Tap tapAt(int position, double scale, int length) {
  const double centre = std::clamp(scale * (position + 0.5) - 0.5, 0.0, length - 1.0);
  const int first = int(centre);
  return {first, std::min(first + 1, length - 1), int(std::lrint((centre - first) * 256))};
}

}  // namespace

void Resampler::start(LumaPlane picture, Size size, int x, int width) {
  picture_ = picture;
  rowScale_ = scaleBetween(picture.height, size.height);
  fetchedRow_ = -1;

  const double scale = scaleBetween(picture.width, size.width);
  sourceColumns_[0] = tapAt(x, scale, picture.width).first;
  sourceColumns_[1] = tapAt(x + width - 1, scale, picture.width).second;
  int share = 8;  // The columns of a block that one pass can serve.
  while ((share - 1) * scale > kBlockBytes - 2.001)
    share /= 2;
  const int count = columns_.count = (width + kMostLanes - 1) / kMostLanes * kMostLanes;
  const int passes = columns_.passes = 8 / share;
  std::int32_t* starts = columns_.starts.reserve(passes * count / 8);
  std::uint8_t* shuffles = columns_.shuffles.reserve(passes * count * 2);
  std::uint16_t* weights = columns_.weights.reserve(count);
  std::memset(shuffles, 0x80, size_t(passes) * count * 2);

  const int lastStart = std::max(picture.width - kBlockBytes, 0);
  for (int column = 0; column < count;) {
    const int row = column % 8 / share * count;
    const int start = std::min(tapAt(x + column, scale, picture.width).first, lastStart);
    starts[(row + column) / 8] = start;
    for (const int end = column + share; column < end; ++column) {
      const Tap tap = tapAt(x + column, scale, picture.width);
      shuffles[2 * (row + column)] = std::uint8_t(tap.first - start);
      shuffles[2 * (row + column) + 1] = std::uint8_t(tap.second - start);
      weights[column] = std::uint16_t(tap.weight);
    }
  }
}

void Resampler::resampleRow(int y, std::uint8_t* out) {
  // A tile's rows are too short, and too far apart, for the processor to see them coming.
  const Tap ahead = tapAt(y + kRowsAhead, rowScale_, picture_.height);
  for (int row = std::max(ahead.first, fetchedRow_ + 1); row <= ahead.second; ++row)
    for (int x = sourceColumns_[0]; x < sourceColumns_[1] + 64; x += 64)
      hwy::Prefetch(picture_.row(row) + std::min(x, sourceColumns_[1]));
  fetchedRow_ = ahead.second;

  const Tap tap = tapAt(y, rowScale_, picture_.height);
  std::array rows{picture_.row(tap.weight == 256 ? tap.second : tap.first),
                  picture_.row(tap.second)};
  std::array<std::array<std::uint8_t, kBlockBytes>, 2> padded{};
  if (picture_.width < kBlockBytes)
    for (size_t i = 0; i < rows.size(); ++i) {
      std::copy_n(rows[i], picture_.width, padded[i].begin());
      rows[i] = padded[i].data();
    }
  HWY_DYNAMIC_DISPATCH(resampleBetween)(rows[0], rows[1], tap.weight % 256, columns_, out);
}

}  // namespace spot::cascade
#endif
