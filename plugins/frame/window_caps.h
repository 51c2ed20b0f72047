// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include "base/owned.h"
#include "framing/window.h"

namespace spot::plugin {

/// What decides the size of spotframe's output, beside its input's caps.
struct WindowCaps {
  framing::WindowShape shape;
  bool transposed = false;  ///< A tag asks for a quarter turn.
  Size visible{};           ///< Empty unless a crop meta differs from the caps.

  /// With the window's size wherever `input` says enough to tell it.
  CapsPtr outputFor(const GstCaps* input) const;

  bool operator==(const WindowCaps&) const = default;
};

CapsPtr withAnySize(const GstCaps* caps);

/// Whether a tag that asks for a quarter turn is on its way to `sinkPad`. Tags follow caps, and
/// many elements keep to the first caps that they get.
bool quarterTurnComing(GstPad* sinkPad);

/// Throws Error if what follows `sourcePad` would take `output` but for its size.
void checkSizeDownstream(GstPad* sourcePad, GstCaps* output);

}  // namespace spot::plugin
