// SPDX-License-Identifier: LGPL-2.1-or-later
// What becomes of the metas beside the objects meta when a window is cut out of their frame.
#pragma once

#include <gst/gst.h>

#include "base/video_buffer.h"

namespace spot::plugin {

/// Copies the metas that say nothing of places or memory, moves zones, regions, detections and
/// overlay compositions into `window`, and leaves out the rest. `frame` loses the regions that were
/// derived from its objects.
void cropMetas(const VideoBuffer& frame, const Box& window, GstBuffer* output);

}  // namespace spot::plugin
