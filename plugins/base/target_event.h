// SPDX-License-Identifier: LGPL-2.1-or-later
// The upstream event "spot-add-target", by which spotclick asks spottrack to follow something.
#pragma once

#include <gst/gst.h>

#include <optional>

#include "base/geometry.h"
#include "base/owned.h"

namespace spot::plugin {

struct NewTarget {
  BoxF box;
  Size frame;  ///< That the sender sees. A scaler may lie between it and the receiver.

  BoxF boxIn(Size size) const { return rescaled(box, frame, size); }
};

EventPtr makeTargetEvent(const NewTarget& target);
/// None for any other event, and for one that lacks a field.
std::optional<NewTarget> parseTargetEvent(GstEvent* event);

}  // namespace spot::plugin
