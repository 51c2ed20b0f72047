// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/motion_alarm.h"

#include <algorithm>

namespace spot::background {
namespace {

using namespace std::chrono_literals;

/// Between the pictures that are read, so that 10 and 60 frames a second behave and cost alike.
constexpr Duration kLeastInterval = 65ms;
constexpr int kThreshold = 15;
/// In pixels: about half of a walker who is 20 tall.
constexpr float kLeastArea = 48;
/// What has not moved for this long is background.
constexpr Duration kLongestRest = 400ms;

}  // namespace

bool MotionAlarm::update(LumaPlane picture, Range range, Duration elapsed,
                         const AlarmSettings& settings) {
  if ((unread_ += elapsed) < kLeastInterval)
    return false;
  const Duration interval = std::exchange(unread_, {});
  const bool moves = anythingMoves(picture, range, interval, settings);
  stillFor_ = moves ? Duration{} : stillFor_ + interval;
  const bool moving = moves || (moving_ && stillFor_ < settings.stopDelay);
  return std::exchange(moving_, moving) != moving;
}

bool MotionAlarm::anythingMoves(LumaPlane picture, Range range, Duration elapsed,
                                const AlarmSettings& settings) {
  const double pixels = Box::of(picture.size()).area();
  const float leastArea = settings.leastArea ? float(*settings.leastArea * pixels) : kLeastArea;
  const int threshold = settings.threshold.value_or(kThreshold);
  bool moves = false;
  for (const Mover& mover :
       movers_.follow(blobs_.find(picture, range, elapsed, threshold), elapsed, leastArea)) {
    const Blob& blob = mover.blob();
    if (mover.restingFor > kLongestRest)
      blobs_.absorb(blob);
    // Large things split and join too often to be followed, but they are no weather.
    const bool holds =
        moving_ && blob.area > std::max<double>(leastArea, Movers::kLargestFlake * pixels);
    moves |= blob.moving && (mover.travelled || holds) &&
             (!settings.watches || settings.watches(blob.box.center()));
  }
  return moves;
}

}  // namespace spot::background
