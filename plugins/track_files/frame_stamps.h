// SPDX-License-Identifier: LGPL-2.1-or-later
// What a frame is known by in a track file, besides its stream time.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <optional>
#include <string>

#include "base/timeline.h"

namespace spot::plugin {

/// Numbers frames from 0 as they come.
class FrameCounter {
 public:
  std::int64_t next(const Timing& timing, const GstSegment& segment, Duration framePeriod);
  /// After a seek: the next frame's number is worked out from its time.
  void relocate() { next_.reset(); }
  /// Counts the frames that were dropped just before the one of `timing`.
  void countDropped(const Timing& timing, Duration framePeriod);

 private:
  std::optional<std::int64_t> next_;
  Duration origin_{};  ///< The stream time of frame 0.
};

/// "10:00:00:00", with a semicolon before the frames in drop-frame; or empty.
std::string timecodeOf(GstBuffer* buffer);

/// The time since 1970 that the frame's source gave it, as rtspsrc does from RTCP.
std::optional<Duration> captureTimeOf(GstBuffer* buffer);
void stampCaptureTime(GstBuffer* buffer, Duration since1970);

}  // namespace spot::plugin
