// SPDX-License-Identifier: LGPL-2.1-or-later
// A private meta through which elements share a picture's luma, when it is not a view of the frame.
#pragma once

#include <gst/gst.h>

#include "base/free_list.h"
#include "image/picture.h"

namespace spot::plugin {

using LumaPool = FreeList<Image<std::uint8_t>>;

/// The luma that an element upstream made of this very picture, or else a new one, left on the
/// buffer for those downstream.
Picture::SharedLuma sharedLuma(GstBuffer* buffer, const Picture& picture, LumaPool& pool);

/// For whoever changes the buffer's pixels.
void forgetSharedLuma(GstBuffer* buffer);

}  // namespace spot::plugin
