// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/blend.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/blend.cpp"
#include <hwy/foreach_target.h>

#include "image/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::HWY_NAMESPACE {
namespace {

using Pixels = hn::RebindToUnsigned<Floats>;
using PixelVector = hn::Vec<Pixels>;

template <int kShift>
HWY_INLINE FloatVector component(PixelVector pixels) {
  const auto bits = hn::And(hn::ShiftRight<kShift>(pixels), hn::Set(Pixels(), 0xFF));
  return hn::ConvertTo(Floats(), hn::BitCast(hn::RebindToSigned<Floats>(), bits));
}

void blendBlock(const ChannelSamples& channel, SpriteView sprite, float opacity,
                Plane<std::uint16_t> plane) {
  const Floats d;
  const ColorWeights weights = channel.weights();
  const float unit = opacity / 255;
  const auto red = hn::Set(d, weights.red * unit);
  const auto green = hn::Set(d, weights.green * unit);
  const auto blue = hn::Set(d, weights.blue * unit);
  const auto alpha = hn::Set(d, unit);
  const auto zero = hn::Set(d, channel.zero());
  const auto largest = hn::Set(d, channel.largest());
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; x += int(hn::Lanes(d))) {
      const auto pixels = hn::LoadU(Pixels(), sprite.row(y) + x);
      const auto under = loadSamples(plane.row(y) + x);
      const auto covered = hn::Mul(hn::Mul(component<24>(pixels), alpha), hn::Sub(under, zero));
      const auto color = hn::Add(
          hn::Add(hn::Mul(component<16>(pixels), red), hn::Mul(component<8>(pixels), green)),
          hn::Mul(component<0>(pixels), blue));
      storeSamples(hn::Min(hn::Add(hn::Sub(under, covered), color), largest), plane.row(y) + x);
    }
  }
}

/// Of each byte, rounded up.
HWY_INLINE PixelVector mean(PixelVector a, PixelVector b) {
  const auto halves = hn::And(hn::ShiftRight<1>(hn::Xor(a, b)), hn::Set(Pixels(), 0x7F7F7F7F));
  return hn::Sub(hn::Or(a, b), halves);
}

/// The mean of two rows, and with a `pitch` of 2 of each pair of columns too.
void averageRows(const std::uint32_t* upper, const std::uint32_t* lower, int pitch, int count,
                 std::uint32_t* out) {
  const Pixels d;
  for (int x = 0; x < count; x += int(hn::Lanes(d))) {
    PixelVector above = hn::LoadU(d, upper + x);
    PixelVector below = hn::LoadU(d, lower + x);
    if (pitch == 2) {
      PixelVector odd;
      hn::LoadInterleaved2(d, upper + 2 * x, above, odd);
      above = mean(above, odd);
      hn::LoadInterleaved2(d, lower + 2 * x, below, odd);
      below = mean(below, odd);
    }
    hn::StoreU(mean(above, below), d, out + x);
  }
}

}  // namespace
}  // namespace spot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot {

HWY_EXPORT(blendBlock);
HWY_EXPORT(averageRows);

Layer Layer::clipped(const Box& bounds) const {
  const Box inside = intersection(box(), bounds);
  if (inside.empty())
    return {};
  return {owner, pixels.part({inside.x - x, inside.y - y, inside.width, inside.height}), inside.x,
          inside.y, opacity};
}

void Blender::blend(const Frame& frame, const Layer& layer) {
  // A band of a sprite stays in cache for all three channels. Bands part at whole chroma rows.
  constexpr int kBandRows = 32;
  const Layer visible = layer.clipped(Box::of(frame.size()));
  const Box box = visible.box();
  for (int top = box.y - (box.y + frame.crop.y) % 4; !box.empty() && top < box.bottom();
       top += kBandRows) {
    const Layer band = visible.clipped({box.x, top, box.width, kBandRows});
    SpriteView sprite = band.pixels;
    for (int index = 0; index < ChannelSamples::countIn(frame); ++index) {
      const ChannelSamples channel(frame, index);
      const Box block = channel.blockOf(band.box());
      if (index == 1 && channel.pitch() != Size{1, 1})
        sprite = subsampled(channel, block, band);
      channel.read(block, samples_);
      HWY_DYNAMIC_DISPATCH(blendBlock)(channel, sprite, layer.opacity, samples_.plane());
      channel.write(block, samples_.plane());
    }
  }
}

SpriteView Blender::subsampled(const ChannelSamples& channel, const Box& block,
                               const Layer& layer) {
  // A chroma sample may reach past the layer, which is transparent there.
  const Box box = layer.box();
  const int left = channel.pixelColumn(block.x);
  const int top = channel.pixelRows(block.y)[0];
  const int bottom = channel.pixelRows(block.bottom() - 1)[1] + 1;
  const int width = block.width * channel.pitch().width;
  padded_.resize({width + Sprite::kPadding, bottom - top});
  for (int y = top; y < bottom; ++y) {
    std::uint32_t* const row = padded_.row(y - top);
    if (y < box.y || y >= box.bottom()) {
      std::fill_n(row, width, 0);
    } else {
      std::fill(row, row + box.x - left, 0);
      std::fill(std::copy_n(layer.pixels.row(y - box.y), box.width, row + box.x - left),
                row + width, 0);
    }
  }

  const auto average = [](auto... arguments) { HWY_DYNAMIC_DISPATCH(averageRows)(arguments...); };
  const Size pitch = channel.pitch();
  subsampled_.resize({block.width, block.height});
  for (int y = 0; y < block.height; ++y) {
    const auto [first, last] = channel.pixelRows(block.y + y);
    std::uint32_t* const upper = padded_.row(first - top);
    std::uint32_t* const lower = padded_.row(last - top);
    if (pitch.width == 4) {
      // 4:1:1 and 4:1:0 are halved twice.
      const std::ptrdiff_t inwards = pitch.height == 4 ? padded_.stride() : 0;
      average(upper, upper + inwards, 2, width / 2, upper);
      if (lower != upper)
        average(lower, lower - inwards, 2, width / 2, lower);
    }
    average(upper, lower, std::min(pitch.width, 2), block.width, subsampled_.row(y));
  }
  return subsampled_.plane();
}

}  // namespace spot
#endif
