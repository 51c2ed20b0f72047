// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "background/cut_detector.h"
#include "image/picture.h"

namespace spot::tracking {

/// Finds cuts for a tracker that has no background model upstream. It reads a fixed number of
/// samples, so its cost does not follow the size of the frame.
class ShotDetector {
 public:
  background::Cut next(const Picture& picture, Duration elapsed);
  /// The next picture does not follow the last.
  void reset() { cuts_.reset(); }

 private:
  background::CutDetector cuts_;
  Image<std::uint8_t> samples_;
  Image<float> thumbnail_;
};

}  // namespace spot::tracking
