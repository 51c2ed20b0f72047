// SPDX-License-Identifier: LGPL-2.1-or-later
// From GStreamer's description of raw video to the library's.
#pragma once

#include <gst/video/video.h>

#include "base/duration.h"
#include "image/frame.h"
#include "image/mapping.h"

#define GST_SPOT_VIDEO_FORMATS                                                                   \
  "{ I420, YV12, NV12, NV21, Y42B, NV16, NV61, Y444, NV24, Y41B, YUV9, YVU9, A420, YUY2, UYVY, " \
  "YVYU, v210, P010_10LE, I420_10LE, I422_10LE, Y444_10LE, A444_10LE, I420_12LE, I422_12LE, "    \
  "Y444_12LE, BGRx, RGBx, xRGB, xBGR, BGRA, RGBA, ARGB, ABGR, RGB, BGR, GRAY8, GRAY16_LE }"

#define GST_SPOT_VIDEO_CAPS                                                                      \
  GST_VIDEO_CAPS_MAKE(GST_SPOT_VIDEO_FORMATS)                                                    \
  "; " GST_VIDEO_CAPS_MAKE_WITH_FEATURES("memory:SystemMemory, meta:GstVideoOverlayComposition", \
                                         GST_SPOT_VIDEO_FORMATS)

namespace spot::plugin {

/// What caps and tags say about a stream's frames.
struct VideoFormat {
  GstVideoInfo info{};
  GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY;

  Size size() const { return {info.width, info.height}; }
  Mapping mapping() const;
  /// Nominal where the rate is variable or unknown.
  Duration framePeriod() const;

  /// All of `buffer`'s Frame but where its channels are.
  Frame describe(GstBuffer* buffer) const;
};

/// Points the channels of `frame` into `mapped`.
void locateChannels(const GstVideoFrame& mapped, Frame& frame);

}  // namespace spot::plugin
