// SPDX-License-Identifier: LGPL-2.1-or-later
// Watching and changing what passes a pad.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <optional>

namespace spot::command {

/// The segment that `pad`'s buffers belong to, if it is in time.
std::optional<GstSegment> segmentOn(GstPad* pad);

/// The pad of that name, which `element` owns.
GstPad* padOf(GstElement* element, const char* name);

/// Calls `see` from the streaming thread, for each buffer that passes `pad`. It must not throw.
void watchBuffers(GstPad* pad, std::function<void(GstPad*, GstBuffer*)> see);

/// Each event of that type that passes `pad` is replaced by what `change` returns for it, which may
/// be another reference to the same, or dropped for null.
void changeEvents(GstPad* pad, GstEventType type, std::function<GstEvent*(GstEvent*)> change);

/// Likewise for caps, of which `change` gets a copy.
void changeCaps(GstPad* pad, std::function<void(GstCaps*)> change);

}  // namespace spot::command
