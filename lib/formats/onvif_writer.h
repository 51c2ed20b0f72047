// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "formats/record.h"

namespace spot::formats {

/// One tt:MetadataStream document, on one line. A record with no wall-clock time is dated by its
/// stream time, from 1970. Each of the `recognized` has just got its name.
std::string onvifDocument(const Record& record, const std::vector<TrackId>& ended,
                          const std::vector<Object>& recognized);

}  // namespace spot::formats
