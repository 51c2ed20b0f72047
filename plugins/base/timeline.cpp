// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/timeline.h"

#include <utility>

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

/// Timestamps that go back by less are jitter or reordering; by more, another programme.
constexpr Duration kLongestStepBack = 1s;
/// Keeps the sum of wild timestamps in range. Nothing that we remember outlasts it.
constexpr Duration kLongestStep = 1h;

std::optional<Duration> streamTimeOf(GstBuffer* buffer, const GstSegment& segment) {
  guint64 time = 0;
  if (segment.format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID(buffer))
    return std::nullopt;
  // A frame that straddles the start of the stream is at its start.
  if (gst_segment_to_stream_time_full(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer), &time) < 0)
    time = 0;
  return durationOf(time);
}

}  // namespace

Timing Timeline::next(GstBuffer* buffer, const GstSegment& segment, Duration framePeriod) {
  Timing timing;
  timing.duration = durationOf(GST_BUFFER_DURATION(buffer)).value_or(0s);
  if (timing.duration == 0s)
    timing.duration = framePeriod;
  timing.streamTime =
      streamTimeOf(buffer, segment).value_or(last_ ? last_->streamTime + last_->duration : 0s);
  if (segment.format == GST_FORMAT_TIME) {
    timing.runningTime =
        durationOf(gst_segment_to_running_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer)));
  }

  timing.elapsed = timing.duration;
  const bool newSegment = std::exchange(newSegment_, false);
  if (last_) {
    const bool reverse = segment.rate * segment.applied_rate < 0;
    const Duration step = (timing.streamTime - last_->streamTime) * (reverse ? -1 : 1);
    timing.continues =
        newSegment ? step > 0s && step <= 2 * last_->duration : step > -kLongestStepBack;
    if (timing.continues && step > 0s)
      timing.elapsed = step;
  }
  timing.elapsed = std::min(timing.elapsed, kLongestStep);
  timing.time = time_ += timing.elapsed;
  last_ = timing;
  return timing;
}

}  // namespace spot::plugin
