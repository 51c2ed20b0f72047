// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/roster.h"

#include <algorithm>
#include <utility>

namespace spot::identity {
namespace {

/// The length of a sum, and so about how many views it remembers.
constexpr float kLongestSum = 24;
/// Two people who resemble one photograph are merged unless they are less alike than this.
constexpr float kLeastOfNamesakes = 0.35F;
/// A name stays until the similarity falls this far below the threshold.
constexpr float kHysteresis = 0.04F;

/// The views that settle a person, and one who misses a name by less than kNearMiss.
constexpr int kSettledViews = 3;
constexpr int kViewsOfNearMiss = 12;
constexpr float kNearMiss = 0.12F;

void add(Roster::Person& person, const Embedding& sum, int views) {
  person.sum.add(sum);
  person.views = std::min(person.views + views, INT16_MAX);
  person.centroid = person.sum.normalized();
  if (const float length = similarity(person.sum, person.centroid); length > kLongestSum)
    person.sum.add(person.centroid, kLongestSum - length);
}

}  // namespace

void Roster::configure(Gallery gallery, const Thresholds& thresholds) {
  gallery_ = std::move(gallery);
  thresholds_ = thresholds;
  for (auto& [id, person] : people_)
    person.name.clear();
  for (const auto& [id, person] : people_)
    rename(id);
}

const Roster::Person* Roster::find(PersonId id) const {
  const auto found = people_.find(id);
  return found == people_.end() ? nullptr : &found->second;
}

bool Roster::settled(PersonId id) const {
  const Person* person = find(id);
  if (!person)
    return false;
  const bool nearMiss = person->name.empty() && gallery_.nearest(person->centroid).similarity >=
                                                    thresholds_.name - kNearMiss;
  return person->views >= (nearMiss ? kViewsOfNearMiss : kSettledViews);
}

Roster::Match Roster::nearest(const Embedding& face, const People& excluded) const {
  Match best;
  for (const auto& [id, person] : people_) {
    if (const float value = similarity(person.centroid, face);
        value > best.similarity && !excluded.contains(id))
      best = {id, value};
  }
  return best;
}

bool Roster::nameable(const Embedding& face, const People& excluded) const {
  const Gallery::Match match = gallery_.nearest(face);
  return match.entry && match.similarity >= thresholds_.name &&
         !excluded.contains(bearerOf(match.entry->name));
}

PersonId Roster::enroll() {
  if (people_.size() >= kMostPeople) {
    forget(std::ranges::min_element(people_, {}, [](const auto& entry) {
             return std::pair(!entry.second.name.empty(), entry.second.lastSeen);
           })->first);
  }
  const PersonId id{++lastId_};
  people_[id].lastSeen = ++clock_;
  return id;
}

void Roster::separate(PersonId id, const People& others) {
  for (const PersonId other : others) {
    if (other != id && people_.contains(other)) {
      people_.at(id).apart.insert(other);
      people_.at(other).apart.insert(id);
    }
  }
}

PersonId Roster::learn(PersonId id, const Embedding& sum, int views) {
  add(people_.at(id), sum, views);
  const PersonId other = findDuplicate(id);
  if (other != PersonId::None) {
    merge(std::max(id, other), std::min(id, other));
    id = std::min(id, other);
  }
  rename(id);
  return other;
}

PersonId Roster::findDuplicate(PersonId id) const {
  const Person& person = people_.at(id);
  People excluded = person.apart;
  excluded.insert(id);
  if (const Match match = nearest(person.centroid, excluded);
      match.similarity >= thresholds_.person) {
    const std::string& name = people_.at(match.person).name;
    return name.empty() || person.name.empty() ? match.person : PersonId::None;
  }
  if (!nameable(person.centroid, excluded))
    return PersonId::None;
  const PersonId namesake = bearerOf(gallery_.nearest(person.centroid).entry->name);
  const Person* other = find(namesake);
  return other && similarity(other->centroid, person.centroid) >= kLeastOfNamesakes
             ? namesake
             : PersonId::None;
}

PersonId Roster::bearerOf(const std::string& name) const {
  const auto found =
      std::ranges::find_if(people_, [&](const auto& entry) { return entry.second.name == name; });
  return found == people_.end() ? PersonId::None : found->first;
}

void Roster::merge(PersonId from, PersonId into) {
  const Person& gone = people_.at(from);
  Person& kept = people_.at(into);
  add(kept, gone.sum, gone.views);
  if (kept.name.empty())
    kept.name = gone.name;
  separate(into, gone.apart);
  forget(from);
}

// Of two who resemble one photograph, the nearer has the name.
void Roster::rename(PersonId id) {
  Person& person = people_.at(id);
  const std::string former = std::exchange(person.name, {});
  const Gallery::Match match = gallery_.nearest(person.centroid);
  if (!match.entry ||
      match.similarity < thresholds_.name - (match.entry->name == former ? kHysteresis : 0))
    return;
  if (const PersonId bearer = bearerOf(match.entry->name); bearer != PersonId::None) {
    if (people_.at(bearer).nameSimilarity >= match.similarity)
      return;
    people_.at(bearer).name.clear();
  }
  person.name = match.entry->name;
  person.nameSimilarity = match.similarity;
}

void Roster::forget(PersonId id) {
  for (const PersonId other : people_.at(id).apart)
    people_.at(other).apart.erase(id);
  people_.erase(id);
}

}  // namespace spot::identity
