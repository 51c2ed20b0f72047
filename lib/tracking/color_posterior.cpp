// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/color_posterior.h"

#include "tracking/rates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/color_posterior.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "tracking/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {

void binCubeRow(const std::uint8_t* luma, const std::uint8_t* blue, const std::uint8_t* red,
                int width, std::uint16_t* bins) {
  const Ints d;
  const hn::Rebind<std::uint16_t, Ints> words;
  // Steps of 6 with grey in the middle of one, since real colours keep close to it.
  const auto level = [d](const std::uint8_t* difference) HWY_ATTR {
    const auto above = hn::Max(hn::Sub(loadLevels(difference), hn::Set(d, 77)), hn::Zero(d));
    return hn::Min(hn::ShiftRight<8>(hn::Mul(above, hn::Set(d, 43))), hn::Set(d, 15));
  };
  for (int x = 0; x < width; x += int(hn::Lanes(d))) {
    const auto color = hn::Or(hn::ShiftLeft<8>(level(blue + x)), hn::ShiftLeft<4>(level(red + x)));
    const auto bin = hn::Or(color, hn::ShiftRight<4>(loadLevels(luma + x)));
    hn::StoreU(hn::DemoteTo(words, bin), words, bins + x);
  }
}

void fade(float* shares, int count, float keep) {
  const Floats d;
  for (int i = 0; i < count; i += int(hn::Lanes(d))) {
    const auto kept = hn::Mul(hn::LoadU(d, shares + i), hn::Set(d, keep));
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(kept, hn::Set(d, kNegligible)), kept), d, shares + i);
  }
}

void divideShares(const float* target, const float* surroundings, int count, float* chances) {
  // Every colour is taken to have been seen this often, and mostly in the surroundings.
  constexpr float kUnseenShare = 1e-4F;
  constexpr float kUnseenChance = 0.2F;
  const Floats d;
  for (int i = 0; i < count; i += int(hn::Lanes(d))) {
    const auto inside = hn::LoadU(d, target + i);
    const auto all =
        hn::Add(hn::Add(inside, hn::LoadU(d, surroundings + i)), hn::Set(d, kUnseenShare));
    hn::StoreU(hn::Div(hn::Add(inside, hn::Set(d, kUnseenChance * kUnseenShare)), all), d,
               chances + i);
  }
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {
namespace {

constexpr int kBins = 16 * 16 * 16;
/// The part of the box's sides that is surely target.
constexpr float kCore = 0.8F;
/// How far the surroundings reach beyond the box, in means of its sides.
constexpr float kSurroundings = 0.75F;

void vote(const ColorBins& bins, const Box& box, float weight, std::vector<float>& shares) {
  for (int y = box.y; y < box.bottom(); ++y) {
    const std::uint16_t* row = bins.row(y);
    for (int x = box.x; x < box.right(); ++x)
      shares[row[x]] += weight;
  }
}

}  // namespace

HWY_EXPORT(binCubeRow);
HWY_EXPORT(fade);
HWY_EXPORT(divideShares);

void binColorCube(const Image<std::uint8_t>& luma, const Chroma& chroma, ColorBins& bins) {
  bins.resize(luma.size());
  const auto binRow = HWY_DYNAMIC_DISPATCH(binCubeRow);
  for (int y = 0; y < bins.size().height; ++y)
    binRow(luma.row(y), chroma.blue.row(y), chroma.red.row(y), bins.size().width, bins.row(y));
}

ColorPosterior::ColorPosterior() : target_(kBins), surroundings_(kBins), chances_(kBins) {}

void ColorPosterior::learn(const ColorBins& bins, const BoxF& target, float rate) {
  HWY_DYNAMIC_DISPATCH(fade)(target_.data(), kBins, 1 - rate);
  HWY_DYNAMIC_DISPATCH(fade)(surroundings_.data(), kBins, 1 - rate);

  const Box core = rounded(boxAround(target.center(), kCore * target.width, kCore * target.height));
  vote(bins, core, rate / float(core.area()), target_);

  const float margin = kSurroundings * (target.width + target.height) / 2;
  const Box inner = rounded(target);
  const Box outer = intersection(rounded(target.grown(margin, margin)), Box::of(bins.size()));
  for (const Box& side : {Box::between(outer.x, outer.y, outer.right(), inner.y),
                          Box::between(outer.x, inner.y, inner.x, inner.bottom()),
                          Box::between(inner.right(), inner.y, outer.right(), inner.bottom()),
                          Box::between(outer.x, inner.bottom(), outer.right(), outer.bottom())}) {
    vote(bins, side, rate / float(outer.area() - inner.area()), surroundings_);
  }
  HWY_DYNAMIC_DISPATCH(divideShares)(target_.data(), surroundings_.data(), kBins, chances_.data());
}

}  // namespace spot::tracking
#endif
