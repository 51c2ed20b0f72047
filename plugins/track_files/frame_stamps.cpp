// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track_files/frame_stamps.h"

#include <gst/video/video.h>

namespace spot::plugin {

std::int64_t FrameCounter::next(const Timing& timing, const GstSegment& segment,
                                Duration framePeriod) {
  if (!next_ || segment.rate < 0) {
    if (segment.time == 0 && segment.rate > 0)
      origin_ = timing.streamTime;
    next_ =
        std::max<std::int64_t>((timing.streamTime - origin_ + framePeriod / 2) / framePeriod, 0);
  }
  return (*next_)++;
}

void FrameCounter::countDropped(const Timing& timing, Duration framePeriod) {
  if (next_)
    *next_ += std::max<std::int64_t>((timing.elapsed - framePeriod / 2) / framePeriod, 0);
}

std::string timecodeOf(GstBuffer* buffer) {
  const GstVideoTimeCodeMeta* meta = gst_buffer_get_video_time_code_meta(buffer);
  if (!meta)
    return {};
  g_autofree char* text = gst_video_time_code_to_string(&meta->tc);
  return text;
}

std::optional<Duration> captureTimeOf(GstBuffer* buffer) {
  constexpr GstClockTime kNtpTo1970 = 2'208'988'800 * GST_SECOND;
  gpointer state = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta_filtered(
             buffer, &state, GST_REFERENCE_TIMESTAMP_META_API_TYPE)) {
    const auto& stamp = *reinterpret_cast<const GstReferenceTimestampMeta*>(meta);
    if (gst_caps_get_size(stamp.reference) == 0)
      continue;
    const GstStructure* clock = gst_caps_get_structure(stamp.reference, 0);
    const bool ntp = gst_structure_has_name(clock, "timestamp/x-ntp");
    // An NTP time before 1970 wraps round, and is refused with the invalid ones.
    const GstClockTime time = stamp.timestamp - (ntp ? kNtpTo1970 : 0);
    if ((ntp || gst_structure_has_name(clock, "timestamp/x-unix")) && time < G_MAXINT64 / 2)
      return Duration(time);
  }
  return std::nullopt;
}

void stampCaptureTime(GstBuffer* buffer, Duration since1970) {
  g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-unix");
  gst_buffer_add_reference_timestamp_meta(buffer, clock, since1970.count(), GST_CLOCK_TIME_NONE);
}

}  // namespace spot::plugin
