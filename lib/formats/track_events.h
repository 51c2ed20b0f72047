// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <vector>

#include "scene/scene.h"

namespace spot::formats {

struct ExportEvent {
  enum class Kind { Start, Lost, Found, Identify, End };

  Kind kind = Kind::Start;
  Object object;  ///< At the end of a track, as it was last seen.
};

/// Turns a stream of scenes into the moments at which something happens to a confirmed track.
class TrackEvents {
 public:
  /// Ends come first. An empty scene ends every track.
  std::vector<ExportEvent> update(const std::vector<Object>& objects);

 private:
  std::map<TrackId, Object> tracks_;
};

}  // namespace spot::formats
