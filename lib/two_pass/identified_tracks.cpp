// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/identified_tracks.h"

#include <algorithm>

#include "scene/names.h"
#include "scene/placement.h"

namespace spot::two_pass {
namespace {

FrameNumber distance(const FrameRange& range, FrameNumber frame) {
  return std::max({range.first - frame, frame - range.last, FrameNumber{0}});
}

bool samePerson(const Object& object, const Identification& known) {
  return object.name == known.name && (!known.name.empty() || object.person == known.person);
}

}  // namespace

std::vector<Identification> identificationsOf(const People& people,
                                              const identity::Gallery& gallery) {
  std::vector<Identification> identifications;
  for (const Person& person : people.numbered()) {
    const auto [entry, similarity] = gallery.nearest(person.face);
    const std::string name = entry && similarity >= identity::Thresholds().name ? entry->name : "";
    for (const FaceSegment* segment : person.segments)
      identifications.push_back({segment->track, segment->frames, person.number, name, similarity});
  }
  return identifications;
}

std::vector<Identification> identificationsOf(Analysis& analysis) {
  std::vector<Identification> identifications;
  std::map<TrackId, size_t> latest;
  for (FrameNumber frame = 0; frame < analysis.frames(); ++frame) {
    for (const Object& object : analysis.record(frame).scene.objects) {
      if (object.id == TrackId::None || !isIdentified(object))
        continue;
      const auto known = latest.find(object.id);
      if (known != latest.end() && samePerson(object, identifications[known->second]) &&
          identifications[known->second].frames.last == frame - 1) {
        identifications[known->second].frames.last = frame;
      } else {
        latest[object.id] = identifications.size();
        identifications.push_back({object.id, {frame, frame}, object.person, object.name});
      }
    }
  }
  return identifications;
}

IdentifiedTracks::IdentifiedTracks(Analysis& analysis,
                                   const std::vector<Identification>& identifications)
    : analysis_(analysis) {
  for (const Tracklet& tracklet : analysis.tracklets()) {
    if (tracklet.confirmed)
      confirmed_.emplace(tracklet.id, FrameRange{tracklet.first.frame, tracklet.last.frame});
  }
  for (const Identification& identification : identifications)
    identifications_.emplace(identification.track, identification);
}

formats::Record IdentifiedTracks::record(FrameNumber frame) const {
  formats::Record record = analysis_.record(frame);
  std::vector<Object>& objects = record.scene.objects;
  // The surest come first.
  std::multimap<std::pair<FrameNumber, float>, std::pair<Object*, const Identification*>> claims;
  for (Object& object : objects) {
    if (!shows(object, frame))
      object = {};
    else if (const Identification* known = nearest(object.id, frame))
      claims.insert({{distance(known->frames, frame), -known->similarity}, {&object, known}});
    object.state = ObjectState::Confirmed;
  }
  for (const auto& claim : claims) {
    Object& object = *claim.second.first;
    const Identification& known = *claim.second.second;
    const auto rival = [&](const Object& other) {
      return &other != &object && samePerson(other, known);
    };
    if (object.name.empty() && std::ranges::none_of(objects, rival)) {
      object.person = known.person;
      object.name = known.name;
    }
  }
  clipScene(record.scene);  // It removes the objects that were emptied.
  return record;
}

bool IdentifiedTracks::shows(const Object& object, FrameNumber frame) const {
  const auto [first, last] = confirmed_.equal_range(object.id);
  return object.state == ObjectState::Confirmed ||
         std::any_of(first, last, [&](const auto& entry) { return entry.second.contains(frame); });
}

const Identification* IdentifiedTracks::nearest(TrackId track, FrameNumber frame) const {
  const FrameRange shot = analysis_.shotOf(frame);
  const Identification* nearest = nullptr;
  for (auto [entry, end] = identifications_.equal_range(track); entry != end; ++entry) {
    const FrameRange& frames = entry->second.frames;
    if (frames.last >= shot.first && frames.first <= shot.last &&
        (!nearest || distance(frames, frame) < distance(nearest->frames, frame)))
      nearest = &entry->second;
  }
  return nearest;
}

}  // namespace spot::two_pass
