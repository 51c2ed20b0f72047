// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/hiding_query.h"

#include "meta/spot.h"

namespace spot::plugin {

std::optional<HidingNeeds> hidingNeedsDownstream(GstPad* sourcePad) {
  g_autoptr(GstQuery) query = gst_spot_query_new_hiding();
  gst_pad_peer_query(sourcePad, query);
  GstClockTime hold = GST_CLOCK_TIME_NONE;
  gboolean thorough = FALSE;
  gst_spot_query_parse_hiding(query, &hold, &thorough);
  if (!GST_CLOCK_TIME_IS_VALID(hold))
    return std::nullopt;
  return HidingNeeds{Duration(hold), thorough != FALSE};
}

void addHidingNeeds(GstQuery* query, const HidingNeeds& needs) {
  gst_spot_query_add_hiding(query, needs.hold.count(), needs.thorough);
}

}  // namespace spot::plugin
