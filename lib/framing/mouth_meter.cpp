// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/mouth_meter.h"

#include <algorithm>
#include <cmath>

namespace spot::framing {
namespace {

using namespace std::chrono_literals;

constexpr int kSide = 24;
constexpr Box kEyesAndNose{4, 7, 16, 8};
constexpr Box kMouth{6, 16, 12, 6};

/// Frames are compared this far apart, about a third of a syllable, whatever their rate.
constexpr Duration kInterval = 66ms;
constexpr Duration kLongestInterval = 300ms;
constexpr int kMeasurementsRemembered = 12;
/// The change, as a share of the face's contrast, that is surely a movement.
constexpr float kMovement = 0.1F;
/// A mouth that speaks shows one in this share of the measurements.
constexpr float kShareInSpeech = 0.35F;
/// A head that turns leaves change everywhere, so the mouth's must be this many times the rest's.
constexpr float kDoubt = 1.6F;
/// In levels. It keeps the noise on a dark face from counting.
constexpr float kLeastContrast = 8;

/// The brightness constancy equation at one pixel.
struct Gradient {
  float x = 0;
  float y = 0;
  float time = 0;
};

template <typename Visit>
void forEachGradient(LumaPlane before, LumaPlane after, const Box& area, Visit visit) {
  const auto both = [&](int x, int y) { return before.at(x, y) + after.at(x, y); };
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      visit(Gradient{float(both(x + 1, y) - both(x - 1, y)) / 4,
                     float(both(x, y + 1) - both(x, y - 1)) / 4,
                     float(after.at(x, y) - before.at(x, y))});
    }
  }
}

/// One step of Lucas and Kanade's method.
PointF shiftOfHead(LumaPlane before, LumaPlane after) {
  double xx = 1, xy = 0, yy = 1, xt = 0, yt = 0;
  forEachGradient(before, after, kEyesAndNose, [&](Gradient at) {
    xx += at.x * at.x;
    xy += at.x * at.y;
    yy += at.y * at.y;
    xt += at.x * at.time;
    yt += at.y * at.time;
  });
  const double determinant = xx * yy - xy * xy;
  return {float((xy * yt - yy * xt) / determinant), float((xy * xt - xx * yt) / determinant)};
}

float mouthChange(LumaPlane before, LumaPlane after) {
  const PointF shift = shiftOfHead(before, after);
  const auto mean = [&](const Box& area, auto valueOf) {
    float sum = 0;
    forEachGradient(before, after, area, [&](Gradient at) { sum += valueOf(at); });
    return sum / float(area.area());
  };
  const auto residual = [&](Gradient at) {
    return std::abs(at.time + at.x * shift.x + at.y * shift.y);
  };
  const float contrast =
      mean(kEyesAndNose, [](Gradient at) { return std::abs(at.x) + std::abs(at.y); });
  return (mean(kMouth, residual) - kDoubt * mean(kEyesAndNose, residual)) /
         std::max(contrast, kLeastContrast);
}

}  // namespace

void MouthMeter::measure(const Picture& picture, const BoxF& face, Duration time) {
  if (!box_.empty() && time - time_ < kInterval)
    return;
  before_.resize({kSide, kSide});
  after_.resize({kSide, kSide});
  if (!box_.empty() && time - time_ <= kLongestInterval) {
    // At the same place in both frames, so that a box that trembles is no motion.
    picture.sampleLuma(box_, after_);
    const float moved =
        std::clamp(mouthChange(before_.plane(), after_.plane()) / kMovement, 0.F, 1.F);
    measurements_ = std::min(measurements_ + 1, kMeasurementsRemembered);
    moving_ += (moved - moving_) / float(measurements_);
  }
  picture.sampleLuma(face, before_);
  box_ = face;
  time_ = time;
}

float MouthMeter::activity() const { return std::min(moving_ / kShareInSpeech, 1.F); }

}  // namespace spot::framing
