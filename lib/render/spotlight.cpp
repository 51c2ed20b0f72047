// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/spotlight.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/spotlight.cpp"
#include <hwy/foreach_target.h>

#include "image/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::render::HWY_NAMESPACE {

using namespace spot::HWY_NAMESPACE;  // samples-inl.h
namespace {

/// Raises `light` to that of a beam, over the samples `part` of `block`.
void addBeam(const ChannelSamples& channel, const Box& block, const Box& part, const Beam& beam,
             Plane<float> light) {
  // Distances count in the object's sides, so its own ellipse is at 0.5 and the beam ends at 1.
  constexpr float kFull = 0.45F * 0.45F;
  const Floats d;
  const PointF center = beam.object.center();
  const auto start = hn::Set(d, channel.centerOf(block.x, block.y).x - center.x);
  const auto pitch = hn::Set(d, float(channel.pitch().width));
  const auto narrowness = hn::Set(d, 1 / (beam.object.width * beam.object.width * (1 - kFull)));
  const int lanes = int(hn::Lanes(d));
  for (int y = part.y; y < part.bottom(); ++y) {
    const float down = (channel.centerOf(part.x, y).y - center.y) / beam.object.height;
    const auto left = hn::Set(d, (1 - down * down) / (1 - kFull));
    float* const row = light.row(y - block.y);
    for (int x = (part.x - block.x) / lanes * lanes; x < part.right() - block.x; x += lanes) {
      const auto across = hn::Add(start, hn::Mul(hn::Iota(d, float(x)), pitch));
      const auto t = hn::Clamp(hn::Sub(left, hn::Mul(hn::Mul(across, across), narrowness)),
                               hn::Zero(d), hn::Set(d, 1));
      const auto eased = hn::Mul(hn::Mul(t, t), hn::Sub(hn::Set(d, 3), hn::Add(t, t)));
      hn::StoreU(hn::Max(hn::LoadU(d, row + x), hn::Mul(eased, hn::Set(d, beam.strength))), d,
                 row + x);
    }
  }
}

/// Scales each sample's distance from black.
void applyLight(const ChannelSamples& channel, const LightStyle& style, Plane<const float> light,
                Plane<std::uint16_t> plane) {
  const Floats d;
  // Colour gains what luma does at mid grey, so skin keeps its saturation.
  const bool chroma = channel.isChroma();
  const auto lift = hn::Set(d, chroma ? style.lift / 2 : style.lift);
  const auto rollOff = hn::Set(d, chroma ? 0 : style.lift / channel.white());
  const auto ceiling = hn::Set(d, chroma ? std::floor(channel.span() / 2) : channel.span());
  const auto floor = chroma ? hn::Neg(ceiling) : hn::Zero(d);
  const auto zero = hn::Set(d, channel.zero());
  const auto dim = hn::Set(d, style.dim);
  const auto unlit = hn::Set(d, 1 - style.dim);
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; x += int(hn::Lanes(d))) {
      const auto level = hn::Sub(loadSamples(plane.row(y) + x), zero);
      const auto lit = hn::Add(dim, hn::ZeroIfNegative(hn::Sub(lift, hn::Mul(rollOff, level))));
      const auto gain = hn::Add(unlit, hn::Mul(hn::LoadU(d, light.row(y) + x), lit));

      // No sample leaves the legal range, or moves further out of it.
      const auto legal =
          hn::Clamp(hn::Mul(level, gain), hn::Min(floor, level), hn::Max(ceiling, level));
      storeSamples(hn::Add(legal, zero), plane.row(y) + x);
    }
  }
}

/// What applyLight() does where there is no light.
void applyDim(const ChannelSamples& channel, float dim, Plane<std::uint16_t> plane) {
  const Floats d;
  const auto zero = hn::Set(d, channel.zero());
  const auto unlit = hn::Set(d, 1 - dim);
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; x += int(hn::Lanes(d))) {
      const auto level = hn::Sub(loadSamples(plane.row(y) + x), zero);
      storeSamples(hn::Add(hn::Mul(level, unlit), zero), plane.row(y) + x);
    }
  }
}

}  // namespace
}  // namespace spot::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::render {

HWY_EXPORT(addBeam);
HWY_EXPORT(applyLight);
HWY_EXPORT(applyDim);

namespace {

Box reachOf(const Beam& beam) {
  return covering(beam.object.grown(beam.object.width / 2, beam.object.height / 2));
}

}  // namespace

void Spotlight::light(const Frame& frame, std::span<const Beam> beams, const LightStyle& style) {
  constexpr int kBandRows = 16;
  constexpr int kWidestSample = 4;
  std::vector<Beam> sorted(beams.begin(), beams.end());
  std::erase_if(sorted,
                [](const Beam& beam) { return beam.object.width < 1 || beam.object.height < 1; });
  if (sorted.empty())
    return;
  std::ranges::sort(sorted, {}, [](const Beam& beam) { return reachOf(beam).x; });
  const LightStyle faded{style.lift,
                         style.dim * std::ranges::max(sorted, {}, &Beam::strength).strength};

  const auto sampleBorder = [&](int x) { return x - (x + frame.crop.x) % kWidestSample; };
  for (int top = -(frame.crop.y % kBandRows); top < frame.size().height; top += kBandRows) {
    // Beams that could share a sample are lit in one run, so that none is lit twice.
    Box run{0, top, 0, kBandRows};
    const auto startRun = [&](int x) {
      lightBox(frame, run, inRun_, faded);
      if (faded.dim > 0)
        lightBox(frame, Box::between(run.right(), top, x, run.bottom()), {}, faded);
      inRun_.clear();
      run = {x, top, 0, kBandRows};
    };
    for (const Beam& beam : sorted) {
      const Box part = intersection(reachOf(beam), {0, top, frame.size().width, kBandRows});
      if (part.empty())
        continue;
      if (sampleBorder(part.x) > run.right())
        startRun(sampleBorder(part.x));
      run.width = std::max(run.width, sampleBorder(part.right() + kWidestSample - 1) - run.x);
      inRun_.push_back(beam);
    }
    startRun(frame.size().width);
  }
}

void Spotlight::lightBox(const Frame& frame, const Box& box, std::span<const Beam> beams,
                         const LightStyle& style) {
  Size pitch;
  for (int index = 0; !box.empty() && index < ChannelSamples::countIn(frame); ++index) {
    const ChannelSamples channel(frame, index);
    const Box block = channel.blockOf(box);
    channel.read(block, samples_);
    // Channels that are sampled alike share their light.
    if (!beams.empty() && std::exchange(pitch, channel.pitch()) != channel.pitch()) {
      light_.resize({block.width, block.height});
      std::fill_n(light_.row(0), light_.stride() * block.height, 0.0F);
      for (const Beam& beam : beams) {
        const Box part = intersection(channel.blockOf(reachOf(beam)), block);
        HWY_DYNAMIC_DISPATCH(addBeam)(channel, block, part, beam, light_.plane());
      }
    }
    if (beams.empty())
      HWY_DYNAMIC_DISPATCH(applyDim)(channel, style.dim, samples_.plane());
    else
      HWY_DYNAMIC_DISPATCH(applyLight)(channel, style, light_.plane(), samples_.plane());
    channel.write(block, samples_.plane());
  }
}

}  // namespace spot::render
#endif
