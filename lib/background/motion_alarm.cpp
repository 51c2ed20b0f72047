// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/motion_alarm.h"

#include <utility>

namespace spot::background {
namespace {

/// Longer than a flash or a change of light shows in mode=change.
constexpr Duration kStartDelay = std::chrono::milliseconds(160);

/// Leaves out blocks with only a few changed pixels, which is how noise looks.
int movingPixels(const Motion& motion) {
  constexpr std::uint8_t kFewestInBlock = 12;
  int pixels = 0;
  for (int y = 0; y < motion.counts.height; ++y) {
    const std::uint8_t* counts = motion.counts.row(y);
    for (int x = 0; x < motion.counts.width; ++x)
      pixels += std::uint8_t(counts[x] >= kFewestInBlock ? counts[x] : 0);
  }
  return pixels;
}

}  // namespace

bool MotionAlarm::update(const Motion& motion, Duration elapsed, double leastArea,
                         Duration stopDelay) {
  const bool moves = movingPixels(motion) > leastArea * Box::of(motion.size).area();
  if (moves != moving_) {
    ++contraryPictures_;
    contraryTime_ += elapsed;
    const bool lasted =
        moves ? contraryPictures_ > 1 && contraryTime_ >= kStartDelay : contraryTime_ >= stopDelay;
    if (!lasted)
      return false;
  }
  contraryPictures_ = 0;
  contraryTime_ = {};
  return std::exchange(moving_, moves) != moves;
}

}  // namespace spot::background
