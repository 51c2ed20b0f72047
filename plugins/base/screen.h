// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <optional>

#include "base/duration.h"

namespace spot::plugin {

/// The running time of the frame that the sink after `sourcePad` is showing, however many queues
/// lie between. Of several sinks, one that sends navigation events counts. For any thread.
std::optional<Duration> runningTimeOnScreen(GstPad* sourcePad);

}  // namespace spot::plugin
