// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/owned.h"
#include "base/video_format.h"

namespace spot::plugin {

/// Copies windows out of frames, into buffers from a pool of its own.
class PixelCropper {
 public:
  /// A window's corner must be on a multiple of this, so that no chroma sample is split and each
  /// field stays the field that it was.
  static Size gridOf(const GstVideoInfo& info);

  /// Both throw Error.
  explicit PixelCropper(GstCaps* output);
  /// `window` is in frame coordinates, and has the output's size. Flags and timestamps are kept.
  BufferPtr crop(GstBuffer* input, const VideoFormat& format, const Box& window) const;

  const VideoFormat& format() const { return output_; }

 private:
  VideoFormat output_;
  ObjectPtr<GstBufferPool> pool_;
};

}  // namespace spot::plugin
