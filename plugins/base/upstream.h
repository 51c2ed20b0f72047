// SPDX-License-Identifier: LGPL-2.1-or-later
// What the elements before a pad do to a stream and do not say in it.
#pragma once

#include <gst/gst.h>

#include <optional>
#include <vector>

#include "base/owned.h"

namespace spot::plugin {

/// Nearest first. Of an element with several inputs, only the first is followed.
std::vector<ObjectPtr<GstElement>> elementsUpstream(GstPad* sinkPad);

/// Whether an element upstream turns the picture. GStreamer 1.22's videoflip passes on the
/// orientation tag that it has obeyed, and obeying it again would lay the picture on its side.
bool turnedUpstream(GstPad* sinkPad);

/// If another plugin's detector is upstream, it runs on one of this many frames. Until it has found
/// something, nothing else tells it from no detector at all.
std::optional<guint> foreignDetectorInterval(GstPad* sinkPad);

}  // namespace spot::plugin
