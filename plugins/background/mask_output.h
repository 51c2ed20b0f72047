// SPDX-License-Identifier: LGPL-2.1-or-later
// spotbackground's output=mask: GRAY8 frames that lie exactly over the input's.
#pragma once

#include <gst/video/video.h>

#include "base/video_buffer.h"

namespace spot::plugin {

class MaskOutput {
 public:
  /// The caps on the other pad for `caps` on the pad of `direction`.
  static CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps);

  /// The mask in the motion meta of `frame`, with that frame's times and our metas. A frame that
  /// was skipped gets the mask before it.
  BufferPtr draw(const VideoBuffer& frame, const GstVideoInfo& input);

 private:
  background::Motion last_;
};

}  // namespace spot::plugin
