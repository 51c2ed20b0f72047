// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include "linear_array/engine.h"

namespace spot::plugin {

/// Adds what a frame cost the linear array to spottrack's stats.
void addArrayStats(GstStructure* stats, const linear_array::Engine::Cost& cost);

}  // namespace spot::plugin
