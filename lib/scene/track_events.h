// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <vector>

#include "scene/scene.h"

namespace spot {

struct TrackEvent {
  enum class Kind {
    Propose,   ///< A track is on probation.
    Reject,    ///< It has ended without being confirmed.
    Start,     ///< It is confirmed for the first time.
    Lost,      ///< It is out of sight.
    Found,     ///< It is in sight again.
    Identify,  ///< It has, while in sight, got or lost its person or name.
    End,
  };

  Kind kind = Kind::Start;
  Object object;  ///< As it was last seen.

  /// The track's state after the event, or "ended".
  const char* stateName() const;
};

/// Turns a stream of scenes into the events of each track's life.
class TrackEvents {
 public:
  /// Ends come first. An empty scene ends every track.
  std::vector<TrackEvent> update(const std::vector<Object>& objects);

 private:
  struct Track {
    Object last;
    bool started = false;
  };

  static std::optional<TrackEvent::Kind> advance(Track& track, const Object& object);

  std::map<TrackId, Track> tracks_;
};

}  // namespace spot
