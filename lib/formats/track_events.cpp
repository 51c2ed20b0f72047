// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/track_events.h"

#include <utility>

#include "scene/names.h"

namespace spot::formats {

std::vector<ExportEvent> TrackEvents::update(const std::vector<Object>& objects) {
  using enum ExportEvent::Kind;
  std::map<TrackId, Object> before = std::exchange(tracks_, {});
  std::vector<ExportEvent> changes;
  for (const Object& object : objects) {
    if (object.id == TrackId::None || tracks_.contains(object.id))
      continue;
    const bool inSight = object.state == ObjectState::Confirmed;
    auto track = before.extract(object.id);
    if (!track) {
      if (inSight)
        changes.push_back({Start, tracks_[object.id] = object});
      continue;
    }
    Object& last = tracks_.insert(std::move(track)).position->second;
    const bool wasInSight = std::exchange(last.state, object.state) == ObjectState::Confirmed;
    const bool identified = !sameIdentity(last, object);
    if (inSight)
      last = object;
    if (inSight != wasInSight)
      changes.push_back({inSight ? Found : Lost, last});
    else if (inSight && identified)
      changes.push_back({Identify, last});
  }

  std::vector<ExportEvent> events;
  events.reserve(before.size() + changes.size());
  for (auto& [id, last] : before)
    events.push_back({End, std::move(last)});
  events.insert(events.end(), changes.begin(), changes.end());
  return events;
}

}  // namespace spot::formats
