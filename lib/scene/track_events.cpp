// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/track_events.h"

#include <utility>

#include "scene/names.h"

namespace spot {

using enum TrackEvent::Kind;

const char* TrackEvent::stateName() const {
  if (kind == Reject || kind == End)
    return "ended";
  return kind == Propose ? "tentative" : kind == Lost ? "lost" : "confirmed";
}

std::vector<TrackEvent> TrackEvents::update(const std::vector<Object>& objects) {
  std::map<TrackId, Track> before = std::exchange(tracks_, {});
  std::vector<TrackEvent> changes;
  for (const Object& object : objects) {
    if (object.id == TrackId::None || tracks_.contains(object.id))
      continue;
    tracks_.insert(before.extract(object.id));
    Track& track = tracks_[object.id];
    if (const std::optional<TrackEvent::Kind> kind = advance(track, object))
      changes.push_back({*kind, track.last});
  }

  std::vector<TrackEvent> events;
  events.reserve(before.size() + changes.size());
  for (auto& [id, track] : before)
    events.push_back({track.started ? End : Reject, std::move(track.last)});
  events.insert(events.end(), changes.begin(), changes.end());
  return events;
}

std::optional<TrackEvent::Kind> TrackEvents::advance(Track& track, const Object& object) {
  const bool inSight = object.state == ObjectState::Confirmed;
  if (!track.started) {
    const bool isNew = std::exchange(track.last, object).id == TrackId::None;
    track.started = inSight;
    if (inSight || isNew)
      return inSight ? Start : Propose;
    return std::nullopt;
  }
  const bool wasInSight = std::exchange(track.last.state, object.state) == ObjectState::Confirmed;
  const bool identified = !sameIdentity(track.last, object);
  if (inSight)
    track.last = object;
  if (inSight != wasInSight)
    return inSight ? Found : Lost;
  return inSight && identified ? std::optional(Identify) : std::nullopt;
}

}  // namespace spot
