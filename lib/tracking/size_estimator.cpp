// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/size_estimator.h"

#include "tracking/rates.h"

namespace spot::tracking {
namespace {

constexpr int kSide = 10;
using Line = std::array<float, kSide>;

// Stretches are natural logarithms.
constexpr float kProbe = 0.05F;
constexpr float kMostStretch = 0.06F;

constexpr float kScaleRate = 0.6F;
constexpr float kAspectRate = 0.15F;
/// A head that turns or legs that part change the aspect for a while, but seldom for good.
constexpr float kAspectReturnRate = 0.02F;
constexpr float kViewRate = 0.03F;

/// Makes both sides longer by `scale`, and the width longer and the height shorter by `aspect`.
BoxF stretched(const BoxF& box, float scale, float aspect) {
  return boxAround(box.center(), box.width * std::exp(scale + aspect),
                   box.height * std::exp(scale - aspect));
}

constexpr Line filled(float value) {
  Line line{};
  line.fill(value);
  return line;
}

constexpr Line kEven = filled(1);
/// The cells at the rim hold the most background.
constexpr Line kDome = {0.72F, 0.82F, 0.9F, 0.96F, 1, 1, 0.96F, 0.9F, 0.82F, 0.72F};

}  // namespace

void SizeEstimator::describe(const Picture& picture, const BoxF& box, Cells& cells) {
  gradients_.compute(picture, box, kSide, cells);
  applyTaper(cells, weightedMean(cells, {kEven, kEven}), {kDome, kDome});
}

void SizeEstimator::start(const Picture& picture, const BoxF& box) {
  describe(picture, box, usual_);
  firstAspect_ = box.width / box.height;
  likeness_ = 1;
}

BoxF SizeEstimator::fit(const Picture& picture, const BoxF& box, float periods) {
  describe(picture, box, seen_);
  const float common = dot(seen_, usual_);
  const float energy = dot(seen_, seen_) + 1e-3F;
  likeness_ = common / std::sqrt(energy * (dot(usual_, usual_) + 1e-3F));
  // The usual view is a mean of many, and so fainter than any one.
  const float faintness = std::max(common / energy, 0.2F);
  // One Gauss-Newton step. It is exactly 0 for an unchanged view, where the top of a parabola
  // through three likenesses is not, and would make the size creep.
  const auto stretchAlong = [&](float scale, float aspect) {
    describe(picture, stretched(box, scale * kProbe, aspect * kProbe), slope_);
    describe(picture, stretched(box, -scale * kProbe, -aspect * kProbe), other_);
    accumulate(slope_, 1 / (2 * kProbe), other_, {kEven, filled(-1 / (2 * kProbe))});
    const float error = dot(slope_, usual_) / faintness - dot(slope_, seen_);
    return std::clamp(error / (dot(slope_, slope_) + 1), -kMostStretch, kMostStretch);
  };
  const float scale = compounded(kScaleRate, periods) * stretchAlong(1, 0);
  const float aspect = compounded(kAspectRate, periods) * stretchAlong(0, 1);
  const float toFirstAspect = std::log(firstAspect_ * box.height / box.width) / 2;
  return stretched(box, scale, aspect + compounded(kAspectReturnRate, periods) * toFirstAspect);
}

void SizeEstimator::learn(const Picture& picture, const BoxF& box, float periods) {
  describe(picture, box, seen_);
  const float rate = compounded(kViewRate, periods);
  accumulate(usual_, 1 - rate, seen_, {kEven, filled(rate)});
}

void SizeEstimator::turn(float radians) { usual_ = turned(usual_, kSide, radians); }

}  // namespace spot::tracking
