// SPDX-License-Identifier: LGPL-2.1-or-later
// Hands layers to a downstream element that composites them itself, as GL sinks do.
#pragma once

#include <gst/gst.h>

#include <span>

#include "base/owned.h"
#include "image/blend.h"

namespace spot::plugin {

bool hasCompositionFeature(const GstCaps* caps);

/// `caps` with the overlay composition feature on every structure, or on none.
CapsPtr withCompositionFeature(const GstCaps* caps, bool wanted);

/// Whether what follows `sourcePad` draws compositions on video of `caps`. Accepting the feature is
/// not enough, since a sink that takes any caps would lose the graphics: it must also ask for the
/// meta, or take nothing else.
bool drawsCompositions(GstPad* sourcePad, const GstCaps* caps);

/// Puts `layers` on top of any composition that the buffer has.
void attachComposition(GstBuffer* buffer, std::span<const Layer> layers);

}  // namespace spot::plugin
