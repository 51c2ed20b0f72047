// SPDX-License-Identifier: LGPL-2.1-or-later
// GstVideoRegionOfInterestMeta: derived from our objects for other plugins, and read from theirs.
// `ours` are the objects of the buffer's objects meta.
#pragma once

#include <gst/gst.h>

#include <vector>

#include "scene/scene.h"

namespace spot::plugin {

/// A region for each confirmed object.
void addDerivedRegions(GstBuffer* buffer, const std::vector<Object>& ours);
void removeDerivedRegions(GstBuffer* buffer, const std::vector<Object>& ours);

std::vector<Object> readForeignRegions(GstBuffer* buffer, const std::vector<Object>& ours);

}  // namespace spot::plugin
