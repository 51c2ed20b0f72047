// SPDX-License-Identifier: LGPL-2.1-or-later
// Both ends of gst_spot_query_new_hiding(), in the library's values.
#pragma once

#include <gst/gst.h>

#include <optional>

#include "base/duration.h"

namespace spot::plugin {

/// What an element that hides objects asks of the detectors upstream.
struct HidingNeeds {
  Duration hold = std::chrono::milliseconds(600);
  bool thorough = true;

  bool operator==(const HidingNeeds&) const = default;
};

/// None if nothing downstream hides objects.
std::optional<HidingNeeds> hidingNeedsDownstream(GstPad* sourcePad);

/// Leaves any other query as it is.
void addHidingNeeds(GstQuery* query, const HidingNeeds& needs);

}  // namespace spot::plugin
