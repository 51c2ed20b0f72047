// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "identity/gallery.h"

namespace spot::identity {

/// The least cosines.
struct Thresholds {
  float person = 0.55F;  ///< Between a face and a person that it joins.
  float name = 0.48F;    ///< Between a person and the photographs of their name.
};

using People = std::set<PersonId>;

/// The people of a stream: online clustering by centroids, under the constraint that two who have
/// been in one frame are not one. No two have the same name.
class Roster {
 public:
  /// Past this many, the one who was seen longest ago is forgotten; those with a name go last.
  static constexpr std::size_t kMostPeople = 1024;

  struct Person {
    Embedding sum;       ///< Of good views, the old ones fading.
    Embedding centroid;  ///< The sum, normalized.
    int views = 0;
    std::string name;
    float nameSimilarity = 0;
    People apart;  ///< Those who have been in a frame with this one.
    std::uint64_t lastSeen = 0;
  };

  struct Match {
    PersonId person = PersonId::None;
    float similarity = -1;
  };

  /// Keeps the people, and names them anew.
  void configure(Gallery gallery, const Thresholds& thresholds);
  const Thresholds& thresholds() const { return thresholds_; }

  std::size_t size() const { return people_.size(); }
  /// Null for one who is forgotten, or merged into another.
  const Person* find(PersonId id) const;
  /// Whether more views of a person are unlikely to change anything.
  bool settled(PersonId id) const;
  Match nearest(const Embedding& face, const People& excluded = {}) const;
  /// Whether a face resembles a photograph enough to be named, and nobody `excluded` has that name.
  bool nameable(const Embedding& face, const People& excluded) const;

  /// Adds a person, who has no views yet.
  PersonId enroll();
  void separate(PersonId id, const People& others);
  /// Adds views to a person, who may then turn out to be another as well. Gives that other one, or
  /// none. The two are merged under the lower number.
  PersonId learn(PersonId id, const Embedding& sum, int views);
  void markSeen(PersonId id) { people_.at(id).lastSeen = ++clock_; }

 private:
  PersonId findDuplicate(PersonId id) const;
  PersonId bearerOf(const std::string& name) const;
  void merge(PersonId from, PersonId into);
  void rename(PersonId id);
  void forget(PersonId id);

  Gallery gallery_;
  Thresholds thresholds_;
  std::map<PersonId, Person> people_;
  std::uint32_t lastId_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace spot::identity
