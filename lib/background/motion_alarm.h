// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "background/motion.h"
#include "base/duration.h"

namespace spot::background {

/// Says when motion starts and stops, without chattering on noise or a pause.
class MotionAlarm {
 public:
  /// Returns whether moving() changed. `leastArea` is the share of the picture that must move, and
  /// `stopDelay` how long it must then be still.
  bool update(const Motion& motion, Duration elapsed, double leastArea, Duration stopDelay);
  bool moving() const { return moving_; }

 private:
  bool moving_ = false;
  int contraryPictures_ = 0;
  Duration contraryTime_{};
};

}  // namespace spot::background
