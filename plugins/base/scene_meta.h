// SPDX-License-Identifier: LGPL-2.1-or-later
// The library's values to and from a buffer's metas. Boxes are in frame coordinates.
#pragma once

#include <gst/gst.h>

#include <optional>
#include <vector>

#include "background/motion.h"
#include "scene/scene.h"

namespace spot::plugin {

/// The objects meta as it stands, whatever size of frame it refers to.
std::optional<Scene> readScene(GstBuffer* buffer);

/// Replaces the objects meta, and the metas derived from it, with `scene` clipped to its size.
void writeScene(GstBuffer* buffer, Scene scene);

/// What other plugins' detectors put on the buffer, in region or analytics metas.
std::vector<Object> readForeignObjects(GstBuffer* buffer);

std::optional<background::Motion> readMotion(GstBuffer* buffer);

/// Replaces the motion meta, or with no motion removes it.
void writeMotion(GstBuffer* buffer, const std::optional<background::Motion>& motion);

}  // namespace spot::plugin
