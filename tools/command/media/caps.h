// SPDX-License-Identifier: LGPL-2.1-or-later
// What the caps of a stream say.
#pragma once

#include <gst/video/video.h>

#include <string>

#include "command/elements.h"

namespace spot::command {

/// Such as "video/x-h264".
const char* mediaTypeOf(const GstCaps* caps);

/// The caps that `pad` has, or else those that it will have.
CapsPtr capsOf(GstPad* pad);

/// Whether they have anything in common with the caps in `description`, which may be null.
bool matches(const GstCaps* caps, const char* description);

/// Such as "H.264 (High Profile)".
std::string codecName(const GstCaps* caps);

bool canDecode(const GstCaps* caps);

/// With no guess for what is not stated.
GstVideoColorimetry colorimetryOf(const GstCaps* caps);
void setColorimetry(GstCaps* caps, const GstVideoColorimetry& color);

}  // namespace spot::command
