// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/screen.h"

#include <gst/base/gstbasesink.h>
#include <gst/video/video.h>

#include <algorithm>

#include "base/owned.h"

namespace spot::plugin {
namespace {

/// A position query will not do: the first filter on its way answers it with its own position.
gboolean findSink(GstPad* sourcePad, gpointer data) {
  auto& best = *static_cast<ObjectPtr<GstBaseSink>*>(data);
  const ObjectPtr<GstPad> peer(gst_pad_get_peer(sourcePad));
  if (!peer)
    return FALSE;
  ObjectPtr<GstElement> element(gst_pad_get_parent_element(peer.get()));
  if (!GST_IS_BASE_SINK(element.get()))
    return gst_pad_forward(peer.get(), findSink, data);
  const bool isScreen = GST_IS_NAVIGATION(element.get()) || GST_IS_VIDEO_SINK(element.get());
  if (isScreen || !best)
    best.reset(GST_BASE_SINK(element.release()));
  return isScreen;
}

GstClockTime runningTimeOf(GstSample* sample) {
  const GstSegment* segment = gst_sample_get_segment(sample);
  const GstBuffer* buffer = gst_sample_get_buffer(sample);
  if (segment->format != GST_FORMAT_TIME || !buffer)
    return GST_CLOCK_TIME_NONE;
  return gst_segment_to_running_time(segment, GST_FORMAT_TIME,
                                     std::max(buffer->pts, segment->start));
}

/// On average, the frame on screen started half a period ago.
GstClockTime runningTimeByClock(GstBaseSink* sink) {
  const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT(sink));
  if (!GST_CLOCK_TIME_IS_VALID(now) || !gst_base_sink_get_sync(sink))
    return GST_CLOCK_TIME_NONE;
  return now - std::min<GstClockTime>(
                   now, gst_base_sink_get_latency(sink) + kNominalFramePeriod.count() / 2);
}

}  // namespace

std::optional<Duration> runningTimeOnScreen(GstPad* sourcePad) {
  ObjectPtr<GstBaseSink> sink;
  findSink(sourcePad, &sink);
  if (!sink)
    return std::nullopt;
  const SamplePtr shown(gst_base_sink_get_last_sample(sink.get()));
  const GstClockTime time = shown ? runningTimeOf(shown.get()) : runningTimeByClock(sink.get());
  return GST_CLOCK_TIME_IS_VALID(time) ? std::optional(Duration(time)) : std::nullopt;
}

}  // namespace spot::plugin
