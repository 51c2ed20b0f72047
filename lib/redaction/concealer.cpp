// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/concealer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "redaction/concealer.cpp"
#include <hwy/foreach_target.h>

#include "image/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::redaction::HWY_NAMESPACE {

using namespace spot::HWY_NAMESPACE;  // samples-inl.h
namespace {

void sumColumns(Plane<const std::uint16_t> plane, float* sums) {
  const hn::RebindToSigned<Floats> d;
  const hn::Rebind<std::uint16_t, Floats> narrow;
  for (int x = 0; x < plane.width; x += int(hn::Lanes(d))) {
    auto sum = hn::Zero(d);
    for (int y = 0; y < plane.height; ++y)
      sum = hn::Add(sum, hn::PromoteTo(d, hn::LoadU(narrow, plane.row(y) + x)));
    hn::StoreU(hn::ConvertTo(Floats(), sum), Floats(), sums + x);
  }
}

/// The cubic B-spline of four values, at `t` of the way from the second to the third.
HWY_INLINE std::array<float, 4> splineWeights(float t) {
  const float u = 1 - t;
  return {u * u * u / 6, t * t * (t / 2 - 1) + 2.0F / 3, u * u * (u / 2 - 1) + 2.0F / 3,
          t * t * t / 6};
}

/// Spreads `cells` means smoothly over `width` samples.
void widenRow(const float* means, int cells, int width, float* out) {
  const Floats d;
  const float step = float(cells) / float(width);
  for (int cell = -1, x = 0; cell < cells; ++cell) {
    const auto at = [&](int offset) { return means[std::clamp(cell + offset, 0, cells - 1)]; };
    const auto cubic = hn::Set(d, (at(2) - at(-1)) / 6 + (at(0) - at(1)) / 2);
    const auto square = hn::Set(d, (at(-1) + at(1)) / 2 - at(0));
    const auto linear = hn::Set(d, (at(1) - at(-1)) / 2);
    const auto constant = hn::Set(d, (at(-1) + 4 * at(0) + at(1)) / 6);
    // From the centre of one cell to that of the next, whose vectors overwrite any excess.
    const int end = std::min(width, int(std::lround((float(cell) + 1.5F) / step)));
    for (; x < end; x += int(hn::Lanes(d))) {
      const auto t = hn::Sub(hn::Mul(hn::Iota(d, float(x) + 0.5F), hn::Set(d, step)),
                             hn::Set(d, float(cell) + 0.5F));
      const auto inner = hn::Add(hn::Mul(hn::Add(hn::Mul(cubic, t), square), t), linear);
      hn::StoreU(hn::Add(hn::Mul(inner, t), constant), d, out + x);
    }
    x = end;
  }
}

/// Mixes row `y` of `height` of the smooth surface through `widened` into `samples`, by `cover`
/// times `rowCover`. Where that is 1, nothing of the old sample remains.
void blurRow(Plane<const float> widened, int y, int height, const float* cover, float rowCover,
             std::uint16_t* samples) {
  const Floats d;
  const float position = (float(y) + 0.5F) * float(widened.height) / float(height) - 0.5F;
  const float cell = std::floor(position);
  const std::array<float, 4> weights = splineWeights(position - cell);
  std::array<const float*, 4> rows{};
  for (int tap = 0; tap < 4; ++tap)
    rows[tap] = widened.row(std::clamp(int(cell) + tap - 1, 0, widened.height - 1));

  for (int x = 0; x < widened.width; x += int(hn::Lanes(d))) {
    auto smooth = hn::Mul(hn::LoadU(d, rows[0] + x), hn::Set(d, weights[0]));
    for (int tap = 1; tap < 4; ++tap)
      smooth = hn::Add(smooth, hn::Mul(hn::LoadU(d, rows[tap] + x), hn::Set(d, weights[tap])));
    const auto clear =
        hn::Sub(hn::Set(d, 1), hn::Mul(hn::LoadU(d, cover + x), hn::Set(d, rowCover)));
    storeSamples(hn::Add(smooth, hn::Mul(clear, hn::Sub(loadSamples(samples + x), smooth))),
                 samples + x);
  }
}

}  // namespace
}  // namespace spot::redaction::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::redaction {

HWY_EXPORT(sumColumns);
HWY_EXPORT(widenRow);
HWY_EXPORT(blurRow);

namespace {

/// Of the object's longer side.
constexpr float kSoftEdge = 0.15F;

/// Chroma samples start at whole steps of this many pixels, those of interlaced 4:2:0 too.
Size chromaGrid(const Frame& frame) {
  const Size pitch = frame.model == ColorModel::Yuv ? ChannelSamples(frame, 1).pitch() : Size{1, 1};
  return {pitch.width, frame.field == Field::Both ? pitch.height : 4};
}

/// In rows.
float longerSide(const BoxF& box, const Frame& frame) {
  return std::max(box.width * float(frame.pixelAspect), box.height);
}

/// The visible pixels of the smallest box on the chroma grid that holds `area`.
Box wholeSamples(const BoxF& area, const Frame& frame) {
  const Box pixels = covering(intersection(area, BoxF::of(frame.size())));
  if (pixels.empty())
    return {};
  const auto down = [](int at, int origin, int grid) { return at - (at + origin) % grid; };
  const auto up = [&](int at, int origin, int grid) { return down(at + grid - 1, origin, grid); };
  const auto [columns, rows] = chromaGrid(frame);
  return intersection(
      Box::between(down(pixels.x, frame.crop.x, columns), down(pixels.y, frame.crop.y, rows),
                   up(pixels.right(), frame.crop.x, columns),
                   up(pixels.bottom(), frame.crop.y, rows)),
      Box::of(frame.size()));
}

/// Cuts `samples` of `pitch` pixels into cells of about `cell` pixels. The borders are whole steps
/// of `grid` pixels from the start, so those of luma and chroma can agree.
void divide(int samples, int pitch, int grid, float cell, std::vector<int>& borders) {
  const int steps = (samples * pitch + grid - 1) / grid;
  const int cells =
      std::clamp(int(std::lround(float(steps * grid) / std::max(cell, 1.0F))), 1, steps);
  borders.resize(cells + 1);
  for (int index = 0; index <= cells; ++index)
    borders[index] = std::min(index * steps / cells * grid / pitch, samples);
}

/// 1 from `start` to `end`, easing to 0 over `edge` on either side.
float coverAt(float position, float start, float end, float edge) {
  const float t = std::clamp(1 - std::max(start - position, position - end) / edge, 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

}  // namespace

void Concealer::conceal(const Frame& frame, std::span<const Region> regions,
                        const ConcealStyle& style) {
  // Thousands of overlapping areas would take seconds. One over them all hides no less.
  constexpr double kMostFrames = 32;
  const BoxF whole = BoxF::of(frame.size());
  double work = 0;
  Region all;
  for (const Region& region : regions) {
    const BoxF visible = intersection(region.area, whole);
    work += visible.area();
    all.area = hull(all.area, visible);
    if (longerSide(region.object, frame) > longerSide(all.object, frame))
      all.object = region.object;
  }
  for (const Region& region : work > kMostFrames * whole.area() ? std::span(&all, 1) : regions)
    concealOne(frame, region, style);
}

void Concealer::concealOne(const Frame& frame, const Region& region, const ConcealStyle& style) {
  const Box area = wholeSamples(region.area, frame);
  if (area.empty())
    return;
  const auto aspect = float(frame.pixelAspect);
  const float side = std::min(longerSide(region.object, frame), float(kLongestSide));
  const float cell = side / float(style.blocks);
  const float edge = style.kind == Concealment::Blur ? std::max(side * kSoftEdge, 1.0F) : 0;
  const BoxF outer = toFloat(area).grown(edge / aspect, edge);
  const Box pixels = wholeSamples(outer, frame);

  for (int index = 0; index < ChannelSamples::countIn(frame); ++index) {
    const ChannelSamples channel(frame, index);
    const Box block = channel.blockOf(pixels);
    if (style.kind == Concealment::Fill) {
      fill(channel, block, style.color);
      continue;
    }
    const Size grid = style.kind == Concealment::Pixelate ? chromaGrid(frame) : channel.pitch();
    divide(block.width, channel.pitch().width, grid.width, cell / aspect, columns_);
    divide(block.height, channel.pitch().height, grid.height, cell, rows_);
    average(channel, block);
    if (style.kind == Concealment::Pixelate)
      pixelate(channel, block);
    else
      blur(channel, block, toFloat(area), outer);
  }
}

void Concealer::fill(const ChannelSamples& channel, const Box& block, render::Color color) {
  const ColorWeights weights = channel.weights();
  const float value = channel.zero() + (weights.red * float(color >> 16 & 0xFF) +
                                        weights.green * float(color >> 8 & 0xFF) +
                                        weights.blue * float(color & 0xFF)) /
                                           255;
  samples_.resize({block.width, 1});
  std::fill_n(samples_.row(0), block.width, std::lround(std::min(value, channel.largest())));
  channel.write(block, {samples_.row(0), block.width, block.height, 0});
}

void Concealer::average(const ChannelSamples& channel, const Box& block) {
  channel.read(block, samples_);
  means_.resize({int(columns_.size()) - 1, int(rows_.size()) - 1});
  line_.resize({block.width, 1});
  float* const sums = line_.row(0);
  for (int y = 0; y < means_.size().height; ++y) {
    const int height = rows_[y + 1] - rows_[y];
    HWY_DYNAMIC_DISPATCH(sumColumns)
    (samples_.plane().part({0, rows_[y], block.width, height}), sums);
    for (int x = 0; x < means_.size().width; ++x)
      means_.row(y)[x] = float(std::reduce(sums + columns_[x], sums + columns_[x + 1], 0.0) /
                               (height * (columns_[x + 1] - columns_[x])));
  }
}

void Concealer::pixelate(const ChannelSamples& channel, const Box& block) {
  std::uint16_t* const row = samples_.row(0);
  for (int y = 0; y < means_.size().height; ++y) {
    for (int x = 0; x < means_.size().width; ++x)
      std::fill(row + columns_[x], row + columns_[x + 1], std::lround(means_.row(y)[x]));
    const int height = rows_[y + 1] - rows_[y];
    channel.write({block.x, block.y + rows_[y], block.width, height},
                  {row, block.width, height, 0});
  }
}

void Concealer::blur(const ChannelSamples& channel, const Box& block, const BoxF& area,
                     const BoxF& outer) {
  const Size cells = means_.size();
  widened_.resize({block.width, cells.height});
  for (int y = 0; y < cells.height; ++y)
    HWY_DYNAMIC_DISPATCH(widenRow)(means_.row(y), cells.width, block.width, widened_.row(y));

  float* const cover = line_.row(0);
  const float left = channel.centerOf(block.x, block.y).x;
  for (int x = 0; x < block.width; ++x)
    cover[x] =
        coverAt(left + float(x * channel.pitch().width), area.x, area.right(), area.x - outer.x);
  for (int y = 0; y < block.height; ++y) {
    const float rowCover =
        coverAt(channel.centerOf(block.x, block.y + y).y, area.y, area.bottom(), area.y - outer.y);
    HWY_DYNAMIC_DISPATCH(blurRow)
    (widened_.plane(), y, block.height, cover, rowCover, samples_.row(y));
  }
  channel.write(block, samples_.plane());
}

}  // namespace spot::redaction
#endif
