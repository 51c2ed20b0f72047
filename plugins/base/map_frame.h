// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include "base/error.h"

namespace spot::plugin {

/// gst_video_frame_map(), which throws Error.
inline void mapFrame(GstVideoFrame& frame, const GstVideoInfo& info, GstBuffer* buffer,
                     GstMapFlags flags) {
  if (!gst_video_frame_map(&frame, &info, buffer, flags)) {
    throw Error(Error::Kind::Stream,
                "A frame cannot be mapped, or is smaller than its caps say. Check the caps, and "
                "put rawvideoparse after a source of raw bytes.");
  }
}

}  // namespace spot::plugin
