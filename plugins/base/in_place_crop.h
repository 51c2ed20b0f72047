// SPDX-License-Identifier: LGPL-2.1-or-later
// videocrop, working in place, adds a crop meta and leaves other metas as they were.
#pragma once

#include <functional>

#include "base/video_buffer.h"

namespace spot::plugin {

/// What takes the boxes of a meta for a frame of size `recorded` to the visible part of `buffer`.
/// Empty unless that is the size of the frame as it is stored.
inline std::function<BoxF(const BoxF&)> inPlaceCrop(const VideoBuffer& buffer, Size recorded) {
  const GstVideoMeta* stored = gst_buffer_get_video_meta(buffer.get());
  if (!stored || recorded != Size{int(stored->width), int(stored->height)})
    return {};
  return [crop = toFloat(buffer.format().describe(buffer.get()).crop)](const BoxF& box) {
    return BoxF{box.x - crop.x, box.y - crop.y, box.width, box.height};
  };
}

}  // namespace spot::plugin
