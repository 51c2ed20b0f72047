// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/matcher.h"

#include <algorithm>
#include <utility>

namespace spot::identity {
namespace {

// How far below the threshold for joining a person a track may fall and keep that person, on a
// good view and on a poor one.
constexpr float kSlackOfGood = 0.08F;
constexpr float kSlackOfPoor = 0.18F;
/// A face that misses a known person by less than this is enrolled as another only after some more
/// views.
constexpr float kDoubt = 0.15F;
constexpr int kViewsInDoubt = 3;

}  // namespace

void Matcher::begin(TrackId id) {
  suspend(id);
  enterView(tracks_[id]);
}

void Matcher::enterView(Track& track) const {
  track.inView = true;
  for (const auto& [id, other] : tracks_) {
    if (other.verified)
      track.seenWith.insert(other.person);
  }
}

void Matcher::suspend(TrackId id) {
  Track& track = tracks_[id];
  if (track.person == PersonId::None)
    track = {};
  track.inView = track.verified = false;
  track.seenWith.clear();
}

PersonId Matcher::personOf(TrackId id) const {
  const auto found = tracks_.find(id);
  return found != tracks_.end() && found->second.verified && roster_.find(found->second.person)
             ? found->second.person
             : PersonId::None;
}

Matcher::Decision Matcher::learn(TrackId id, const Embedding& face, const View& view) {
  Track& track = tracks_.at(id);
  const bool known = track.person != PersonId::None;
  const bool same = known && stillMatches(track, face, view.good());
  const bool refuted = track.verified && !same;
  if (known && !same)
    refute(track);

  track.sum.add(face, view.quality);
  if (same) {
    verify(track, track.person);
    if (view.good())
      addViews(track.person, face, 1);
    return {Outcome::Confirmed};
  }
  if (view.good()) {
    track.goodSum.add(face);
    ++track.goodViews;
  }
  Decision decision = assign(track);
  if (refuted && decision.outcome == Outcome::Undecided)
    decision.outcome = Outcome::Refuted;
  return decision;
}

bool Matcher::stillMatches(const Track& track, const Embedding& face, bool good) const {
  const Roster::Person* person = roster_.find(track.person);
  if (!person || track.seenWith.contains(track.person))
    return false;
  float own = similarity(face, person->centroid);
  // Poor views resemble each other too much to vouch for a track that was out of sight.
  if (good || track.verified)
    own = std::max(own, similarity(face, track.sum.normalized()));
  const float threshold = roster_.thresholds().person;
  const float slack = !track.verified ? 0 : good ? kSlackOfGood : kSlackOfPoor;
  const Roster::Match other = roster_.nearest(face, {track.person});
  const bool likeOther = other.similarity >= threshold && other.similarity > own;
  // A face that would join either of two people is a sign that they are one, if they can be.
  const bool likeBoth = own >= threshold && !person->apart.contains(other.person);
  return own >= threshold - slack && (!likeOther || likeBoth);
}

Matcher::Decision Matcher::assign(Track& track) {
  const Embedding face = track.sum.normalized();
  const float threshold = roster_.thresholds().person;
  const Roster::Match nearest = roster_.nearest(face);
  const bool taken = track.seenWith.contains(nearest.person);

  Decision decision;
  if (nearest.similarity >= threshold && !taken) {
    decision.outcome = Outcome::Joined;
    verify(track, nearest.person);
  } else if (const bool doubt = nearest.similarity >= threshold - (taken ? 0 : kDoubt);
             track.goodViews >= (doubt ? kViewsInDoubt : 1) ||
             roster_.nameable(face, track.seenWith)) {
    decision.outcome = Outcome::Enrolled;
    verify(track, roster_.enroll());
    if (track.goodViews == 0)
      addViews(track.person, track.sum, 0);
  } else if (doubt && taken) {
    const auto holder = std::ranges::find_if(tracks_, [&](const auto& entry) {
      return entry.second.verified && entry.second.person == nearest.person;
    });
    decision.rival = holder == tracks_.end() ? TrackId::None : holder->first;
  }
  if (track.verified && track.goodViews > 0)
    addViews(track.person, std::exchange(track.goodSum, {}), std::exchange(track.goodViews, 0));
  return decision;
}

void Matcher::verify(Track& track, PersonId person) {
  track.person = person;
  track.verified = true;
  roster_.markSeen(person);
  roster_.separate(person, track.seenWith);
  for (auto& [id, other] : tracks_) {
    std::erase_if(other.seenWith, [&](PersonId member) { return !roster_.find(member); });
    if (other.inView && &other != &track)
      other.seenWith.insert(person);
  }
}

// Its person may have been elsewhere for some time, and so be any other track.
void Matcher::refute(Track& track) {
  if (track.verified) {
    for (auto& [id, other] : tracks_)
      other.seenWith.erase(track.person);
  }
  track = {};
  enterView(track);
}

void Matcher::addViews(PersonId person, const Embedding& sum, int views) {
  const PersonId same = roster_.learn(person, sum, views);
  if (same == PersonId::None)
    return;
  const auto [kept, gone] = std::minmax(person, same);
  for (auto& [id, track] : tracks_) {
    if (track.person == gone)
      track.person = kept;
    if (track.seenWith.erase(gone) > 0)
      track.seenWith.insert(kept);
  }
}

}  // namespace spot::identity
