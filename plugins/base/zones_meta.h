// SPDX-License-Identifier: LGPL-2.1-or-later
// The zones and lines of a frame, to and from its zones meta.
#pragma once

#include <gst/gst.h>

#include <optional>

#include "base/video_buffer.h"
#include "zones/report.h"

namespace spot::plugin {

/// The zones meta as it stands, whatever size of frame it refers to.
std::optional<zones::Report> readZones(GstBuffer* buffer);

/// The same in frame coordinates where they can be known; its size tells whether they are.
std::optional<zones::Report> readZones(const VideoBuffer& buffer);

/// Replaces the zones meta.
void writeZones(GstBuffer* buffer, const zones::Report& report);

}  // namespace spot::plugin
