// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "background/blob_finder.h"
#include "background/movers.h"
#include "base/duration.h"

namespace spot::background {

struct AlarmSettings {
  /// The share of the picture that a thing must fill. If absent, a walker 20 pixels tall does.
  std::optional<double> leastArea{};
  std::optional<int> threshold{};  ///< In full-range levels.
  Duration stopDelay = std::chrono::seconds(1);
  /// Whether a thing with its centre at this point of the picture counts. Empty is everywhere.
  std::function<bool(PointF)> watches{};
};

/// Says when things start and stop moving before a fixed camera.
class MotionAlarm {
 public:
  /// Returns whether moving() changed. `elapsed` is the time since the picture before.
  bool update(LumaPlane picture, Range range, Duration elapsed, const AlarmSettings& settings);
  /// Stands for a picture that there was no time to read.
  void skip(Duration elapsed) { unread_ += elapsed; }
  /// The next picture does not continue the last. An alarm runs on for its delay.
  void restart() { blobs_.reset(); }
  /// Ends an alarm at once. Returns whether there was one.
  bool stop() { return std::exchange(moving_, false); }

  bool moving() const { return moving_; }

 private:
  bool anythingMoves(LumaPlane picture, Range range, Duration elapsed,
                     const AlarmSettings& settings);

  BlobFinder blobs_;
  Movers movers_;
  bool moving_ = false;
  Duration unread_{};
  Duration stillFor_{};
};

}  // namespace spot::background
