// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include <cstddef>
#include <cstdint>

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

/// A frame that stays mapped for as long as this lives.
class MappedFrame : public GstVideoFrame {
 public:
  MappedFrame(const GstVideoInfo& described, GstBuffer* mapped, GstMapFlags access)
      : GstVideoFrame{} {
    mapFrame(*this, described, mapped, access);
  }
  ~MappedFrame() { gst_video_frame_unmap(this); }
  MappedFrame(const MappedFrame&) = delete;
  MappedFrame& operator=(const MappedFrame&) = delete;

  std::uint8_t* row(int plane, int y) const {
    return static_cast<std::uint8_t*>(data[plane]) + std::ptrdiff_t(y) * info.stride[plane];
  }
};

}  // namespace spot::plugin
