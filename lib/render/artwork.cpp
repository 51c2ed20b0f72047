// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/artwork.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/artwork.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::render::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Pixels = hn::CappedTag<std::uint32_t, Sprite::kPadding>;
using PixelVector = hn::Vec<Pixels>;

/// `weight` of 256 parts `b`. Two bytes share a multiplication, as neither sum passes 16 bits.
HWY_INLINE PixelVector mix(PixelVector a, PixelVector b, PixelVector weight) {
  const Pixels d;
  const auto even = hn::Set(d, 0x00FF00FF);
  const auto half = hn::Set(d, 0x00800080);
  const auto rest = hn::Sub(hn::Set(d, 256), weight);
  const auto low = hn::Add(hn::Mul(hn::And(a, even), rest), hn::Mul(hn::And(b, even), weight));
  const auto high = hn::Add(hn::Mul(hn::And(hn::ShiftRight<8>(a), even), rest),
                            hn::Mul(hn::And(hn::ShiftRight<8>(b), even), weight));
  return hn::Or(hn::And(hn::ShiftRight<8>(hn::Add(low, half)), even),
                hn::AndNot(even, hn::Add(high, half)));
}

/// Where the centre of pixel `index` of `to` falls among `from`, in 256ths of a pixel.
std::int32_t sourceOf(int index, int from, int to) {
  return std::int32_t(std::clamp<std::int64_t>(
      (2 * index + 1) * std::int64_t(128) * from / to - 128, 0, (from - 1) * 256));
}

void scaleBilinear(SpriteView from, Plane<std::uint32_t> to) {
  const Pixels d;
  const hn::RebindToSigned<Pixels> indices;
  const int lanes = int(hn::Lanes(d));
  std::vector<std::int32_t> columns(to.width + lanes);
  for (int x = 0; x < to.width; ++x)
    columns[x] = sourceOf(x, from.width, to.width);
  std::vector<std::uint32_t> line(from.width + lanes);

  for (int y = 0; y < to.height; ++y) {
    const std::int32_t row = sourceOf(y, from.height, to.height);
    const std::uint32_t* const upper = from.row(row / 256);
    const std::uint32_t* const lower = from.row((row + 255) / 256);
    for (int x = 0; x < from.width; x += lanes)
      hn::StoreU(mix(hn::LoadU(d, upper + x), hn::LoadU(d, lower + x), hn::Set(d, row % 256)), d,
                 &line[x]);
    for (int x = 0; x < to.width; x += lanes) {
      const auto column = hn::LoadU(indices, &columns[x]);
      const auto left = hn::ShiftRight<8>(column);
      hn::StoreU(mix(hn::GatherIndex(d, &line[0], left), hn::GatherIndex(d, &line[1], left),
                     hn::And(hn::BitCast(d, column), hn::Set(d, 255))),
                 d, to.row(y) + x);
    }
  }
}

}  // namespace
}  // namespace spot::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::render {

HWY_EXPORT(scaleBilinear);

Artwork::Artwork(Sprite original) {
  levels_.push_back(std::move(original));
  for (Size half = size(); half.width > 1 && half.height > 1;) {
    half = {(half.width + 1) / 2, (half.height + 1) / 2};
    levels_.push_back(scaled(half));
  }
}

Sprite Artwork::scaled(Size size) const {
  const auto tooSmall = std::find_if(levels_.begin() + 1, levels_.end(), [&](const Sprite& level) {
    return level.size().width < size.width || level.size().height < size.height;
  });
  Sprite sprite(size);
  HWY_DYNAMIC_DISPATCH(scaleBilinear)(std::prev(tooSmall)->plane(), sprite.plane());
  return sprite;
}

}  // namespace spot::render
#endif
