// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <optional>

#include "base/duration.h"

namespace spot::plugin {

/// None for GST_CLOCK_TIME_NONE, and for a time so wild that sums of it would overflow.
inline std::optional<Duration> durationOf(GstClockTime time) {
  return time <= G_MAXINT64 / 4 ? std::optional(Duration(time)) : std::nullopt;
}

inline GstClockTime clockTimeOf(std::optional<Duration> time) {
  return time ? time->count() : GST_CLOCK_TIME_NONE;
}

/// When a frame is. Missing, repeated and backward timestamps are made good.
struct Timing {
  Duration time{};     ///< Rises with every frame, across seeks too. Only differences have meaning.
  Duration elapsed{};  ///< Since the previous frame; always positive.
  Duration duration{};
  Duration streamTime{};
  std::optional<Duration> runningTime;  ///< Absent without a timestamp inside the segment.
  bool continues = false;               ///< The previous frame comes just before this one.
};

/// Gives each frame of a stream its Timing.
class Timeline {
 public:
  Timing next(GstBuffer* buffer, const GstSegment& segment, Duration framePeriod);

  /// The next frame continues the last only if its stream time does.
  void newSegment() { newSegment_ = true; }
  /// The next frame does not continue the last.
  void interrupt() { last_.reset(); }

 private:
  std::optional<Timing> last_;
  Duration time_{};
  bool newSegment_ = false;
};

}  // namespace spot::plugin
