// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "formats/record.h"
#include "scene/track_events.h"

namespace spot::formats {

enum class Detail {
  Brief,
  Exact,  ///< With all that a reader needs to give the same scene, but for its particles.
};

/// One line, with its line end.
std::string jsonLine(const Record& record, Detail detail = Detail::Brief);
/// The same for one event. A track's must be of a confirmed track.
std::string jsonLine(const Record& record, const TrackEvent& event);
std::string jsonLine(const Record& record, const zones::Event& event);

}  // namespace spot::formats
