// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/concealer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "redaction/concealer.cpp"
#include <hwy/foreach_target.h>

#include "image/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::redaction::HWY_NAMESPACE {

using namespace spot::HWY_NAMESPACE;  // samples-inl.h
namespace {

/// The way through a soft edge is in fixed point.
constexpr int kWayBits = 9;
constexpr int kWholeWay = 1 << kWayBits;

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

/// The cubic B-spline of four values, at `t` of the way from the second to the third, in 65536ths.
HWY_INLINE std::array<std::uint16_t, 4> splineWeights(float t) {
  const auto outer = [](float x) { return std::uint16_t(x * x * x * (65536.0F / 6)); };
  const auto inner = [](float x) {
    return std::uint16_t((x * x * (x / 2 - 1) + 2.0F / 3) * 65536);
  };
  return {outer(1 - t), inner(t), inner(1 - t), outer(t)};
}

/// Spreads `cells` means, times `gain`, smoothly over `width` samples.
void widenRow(const float* means, int cells, float gain, int width, std::uint16_t* out) {
  const Floats d;
  const float step = float(cells) / float(width);
  for (int cell = -1, x = 0; cell < cells; ++cell) {
    const auto at = [&](int offset) {
      return gain * means[std::clamp(cell + offset, 0, cells - 1)];
    };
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
      storeSamples(hn::Add(hn::Mul(inner, t), constant), out + x);
    }
    x = end;
  }
}

/// Mixes the smooth surface through `widened`, whose values are `shift` bits larger, into
/// `samples`. `across` plus `down` is the way through the soft edge: up to 0, nothing of the old
/// sample remains, and from kWholeWay all of it does.
void blurBlock(Plane<const std::uint16_t> widened, int shift, const std::int16_t* across,
               const std::int16_t* down, Plane<std::uint16_t> samples) {
  const hn::CappedTag<std::uint16_t, Samples::kPadding> d;
  const hn::RebindToSigned<decltype(d)> ways;
  const auto last = hn::Set(ways, kWholeWay - 1);
  const auto half = hn::Set(d, std::uint16_t(1 << shift >> 1));
  const float step = float(widened.height) / float(samples.height);
  for (int y = 0; y < samples.height; ++y) {
    const float position = (float(y) + 0.5F) * step + 0.5F;  // From the cell before the first.
    const int cell = int(position);
    const std::array<std::uint16_t, 4> weights = splineWeights(position - float(cell));
    std::array<const std::uint16_t*, 4> rows{};
    for (int tap = 0; tap < 4; ++tap)
      rows[tap] = widened.row(std::clamp(cell + tap - 2, 0, widened.height - 1));
    const auto rowWay = hn::Set(ways, down[y]);

    std::uint16_t* const row = samples.row(y);
    for (int x = 0; x < samples.width; x += int(hn::Lanes(d))) {
      auto smooth = hn::Zero(d);
      for (int tap = 0; tap < 4; ++tap)
        smooth =
            hn::Add(smooth, hn::MulHigh(hn::LoadU(d, rows[tap] + x), hn::Set(d, weights[tap])));
      const auto way = hn::SaturatedAdd(hn::LoadU(ways, across + x), rowWay);
      const auto t =
          hn::ShiftLeft<16 - kWayBits>(hn::BitCast(d, hn::Clamp(way, hn::Zero(ways), last)));
      const auto square = hn::MulHigh(t, t);
      const auto clear = hn::Add(square, hn::ShiftLeft<1>(hn::MulHigh(square, hn::Not(t))));
      const auto old = hn::LoadU(d, row + x);
      const auto mixed = hn::Add(hn::Sub(smooth, hn::MulHigh(smooth, clear)),
                                 hn::MulHigh(hn::ShiftLeftSame(old, shift), clear));
      hn::StoreU(hn::IfThenElse(hn::RebindMask(d, hn::Gt(way, last)), old,
                                hn::ShiftRightSame(hn::Add(mixed, half), shift)),
                 d, row + x);
    }
  }
}

}  // namespace
}  // namespace spot::redaction::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::redaction {

HWY_EXPORT(sumColumns);
HWY_EXPORT(widenRow);
HWY_EXPORT(blurBlock);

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

/// The box around a soft edge of at most `edge` rows. An oval's is a larger oval of the same form.
BoxF withSoftEdge(const Mask& mask, float edge, const Frame& frame) {
  constexpr float kLeastGrowth = 0.005F;  // Keeps the terms of a SoftEdge within 16 bits.
  const BoxF& area = mask.area;
  if (mask.shape == Shape::Box)
    return area.grown(edge / float(frame.pixelAspect), edge);
  const float growth = std::max(edge / longerSide(area, frame), kLeastGrowth);
  return area.grown(growth * area.width, growth * area.height);
}

/// The way through a soft edge, as the sum of a term for the column and one for the row.
class SoftEdge {
 public:
  SoftEdge(const Mask& mask, const BoxF& outer, const ChannelSamples& channel)
      : area_(mask.area),
        oval_(mask.shape == Shape::Oval),
        channel_(channel),
        perPixel_{1 / (area_.x - outer.x), 1 / (area_.y - outer.y)},
        perSquare_(1 / (square(outer.height / area_.height) - 1)) {}

  float across(int x) const {
    if (oval_)
      return square(radiiAcross(area_, channel_, x)) * perSquare_;
    const float left = float(channel_.pixelColumn(x)), right = float(channel_.pixelColumn(x + 1));
    return std::max({area_.x - right, left - area_.right(), 0.0F}) * perPixel_.x;
  }

  float down(int y) const {
    if (oval_)
      return (square(radiiDown(area_, channel_, y)) - 1) * perSquare_;
    const auto [first, last] = channel_.pixelRows(y);
    return std::max({area_.y - float(last + 1), float(first) - area_.bottom(), 0.0F}) * perPixel_.y;
  }

 private:
  static float square(float value) { return value * value; }

  BoxF area_;
  bool oval_;
  const ChannelSamples& channel_;
  PointF perPixel_;
  float perSquare_;
};

/// Rounds down, so that what is within the shape stays so.
std::int16_t fixedPoint(float way) {
  constexpr int kBias = 1 << 15;
  return std::int16_t(int(std::clamp(way * HWY_NAMESPACE::kWholeWay + kBias, 0.0F, 65535.0F)) -
                      kBias);
}

/// Thousands of overlapping areas would take seconds. One box over them all hides no less.
std::optional<Region> oneForAll(std::span<const Region> regions, const Frame& frame) {
  constexpr double kMostFrames = 32;
  const BoxF whole = BoxF::of(frame.size());
  double work = 0;
  Region all{.area = {}, .object = {}, .yields = true};
  for (const Region& region : regions) {
    const BoxF visible = intersection(region.area, whole);
    work += visible.area();
    all.area = hull(all.area, visible);
    all.yields &= region.yields;
    if (longerSide(region.object, frame) > longerSide(all.object, frame))
      all.object = region.object;
  }
  return work > kMostFrames * whole.area() ? std::optional(all) : std::nullopt;
}

}  // namespace

void Concealer::conceal(const Frame& frame, std::span<const Region> regions,
                        const ConcealStyle& style, std::span<const Mask> keptClear) {
  const std::optional<Region> all = oneForAll(regions, frame);
  if (all)
    regions = {&*all, 1};
  originals_.resize(std::max(originals_.size(), keptClear.size()));
  const auto forEachKeptClear = [&](const auto& visit) {
    for (size_t kept = 0; kept < keptClear.size(); ++kept)
      for (int index = 0; index < ChannelSamples::countIn(frame); ++index)
        visit(ChannelSamples(frame, index), keptClear[kept], originals_[kept][index]);
  };

  forEachKeptClear([](const ChannelSamples& channel, const Mask& clear, Samples& original) {
    channel.read(blockUnder(clear.area, channel), original);
  });
  for (const Region& region : regions)
    concealOne(frame, region, style);
  forEachKeptClear([&](const ChannelSamples& channel, const Mask& clear, Samples& original) {
    restore(channel, clear, original, regions);
  });
}

void Concealer::concealOne(const Frame& frame, const Region& region, const ConcealStyle& style) {
  const Box area = wholeSamples(region.area, frame);
  if (area.empty())
    return;
  const Mask mask{region.shape == Shape::Box ? toFloat(area) : region.area, region.shape};
  const float side = std::min(longerSide(region.object, frame), float(kLongestSide));
  const float cell = side / float(style.blocks);
  const BoxF outer = style.kind == Concealment::Blur
                         ? withSoftEdge(mask, std::max(side * kSoftEdge, 1.0F), frame)
                         : mask.area;
  const Box pixels = wholeSamples(outer, frame);

  for (int index = 0; index < ChannelSamples::countIn(frame); ++index) {
    const ChannelSamples channel(frame, index);
    const Box block = channel.blockOf(pixels);
    if (style.kind == Concealment::Fill) {
      fill(channel, block, mask, style.color);
      continue;
    }
    const Size grid = style.kind == Concealment::Pixelate ? chromaGrid(frame) : channel.pitch();
    divide(block.width, channel.pitch().width, grid.width, cell / float(frame.pixelAspect),
           columns_);
    divide(block.height, channel.pitch().height, grid.height, cell, rows_);
    average(channel, block);
    if (style.kind == Concealment::Pixelate)
      pixelate(channel, block, mask);
    else
      blur(channel, block, mask, outer);
  }
}

void Concealer::fill(const ChannelSamples& channel, const Box& block, const Mask& mask,
                     render::Color color) {
  const ColorWeights weights = channel.weights();
  const float value = channel.zero() + (weights.red * float(color >> 16 & 0xFF) +
                                        weights.green * float(color >> 8 & 0xFF) +
                                        weights.blue * float(color & 0xFF)) /
                                           255;
  samples_.resize({block.width, 1});
  std::fill_n(samples_.row(0), block.width, std::lround(std::min(value, channel.largest())));
  writeWithin(mask, channel, block, {samples_.row(0), block.width, block.height, 0});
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

void Concealer::pixelate(const ChannelSamples& channel, const Box& block, const Mask& mask) {
  std::uint16_t* const row = samples_.row(0);
  for (int y = 0; y < means_.size().height; ++y) {
    for (int x = 0; x < means_.size().width; ++x)
      std::fill(row + columns_[x], row + columns_[x + 1], std::lround(means_.row(y)[x]));
    const int height = rows_[y + 1] - rows_[y];
    writeWithin(mask, channel, {block.x, block.y + rows_[y], block.width, height},
                {row, block.width, height, 0});
  }
}

void Concealer::blur(const ChannelSamples& channel, const Box& block, const Mask& mask,
                     const BoxF& outer) {
  const Size cells = means_.size();
  const int shift = std::countl_zero(std::uint16_t(channel.largest()));
  widened_.resize({block.width, cells.height});
  for (int y = 0; y < cells.height; ++y) {
    HWY_DYNAMIC_DISPATCH(widenRow)
    (means_.row(y), cells.width, float(1 << shift), block.width, widened_.row(y));
  }

  const SoftEdge edge(mask, outer, channel);
  ways_.resize({block.longerSide(), 2});
  std::int16_t* const across = ways_.row(0);
  std::int16_t* const down = ways_.row(1);
  for (int x = 0; x < block.width; ++x)
    across[x] = fixedPoint(edge.across(block.x + x));
  for (int y = 0; y < block.height; ++y)
    down[y] = fixedPoint(edge.down(block.y + y));
  HWY_DYNAMIC_DISPATCH(blurBlock)(widened_.plane(), shift, across, down, samples_.plane());
  channel.write(block, samples_.plane());
}

void Concealer::restore(const ChannelSamples& channel, const Mask& clear, const Samples& original,
                        std::span<const Region> regions) {
  const Box block = blockUnder(clear.area, channel);
  channel.read(block, samples_);
  writeWithin(clear, channel, block, original.plane());
  for (const Region& region : regions) {
    if (!region.yields)
      writeWithin({region.area, region.shape}, channel, block, samples_.plane());
  }
}

}  // namespace spot::redaction
#endif
