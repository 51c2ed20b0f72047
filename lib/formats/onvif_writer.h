// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "formats/onvif_events.h"
#include "formats/record.h"

namespace spot::formats {

/// One tt:MetadataStream document, on one line. A record with no wall-clock time is dated by its
/// stream time, from 1970.
std::string onvifDocument(const Record& record, const std::vector<TrackId>& ended,
                          const std::vector<Notification>& notifications);

}  // namespace spot::formats
