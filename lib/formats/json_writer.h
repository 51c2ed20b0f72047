// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "formats/record.h"
#include "formats/track_events.h"

namespace spot::formats {

/// One line, with its line end.
std::string jsonLine(const Record& record);
std::string jsonLine(const Record& record, const ExportEvent& event);

}  // namespace spot::formats
