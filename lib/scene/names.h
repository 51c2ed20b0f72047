// SPDX-License-Identifier: LGPL-2.1-or-later
// Whose an object is, and lists of people's names.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "scene/scene.h"

namespace spot {

/// Null if `object` is no part.
const Object* parentOf(const Scene& scene, const Object& object);

inline bool isIdentified(const Object& object) {
  return object.person != PersonId::None || !object.name.empty();
}

inline bool sameIdentity(const Object& a, const Object& b) {
  return a.person == b.person && a.name == b.name;
}

/// The object whose `person` and `name` hold for `object`: itself if it has either, else the face
/// that it is a part of, else the one face that is a part of it. A body with two faces in it is
/// nobody's. It is `object` where nothing is known.
const Object& identifiedBy(const Scene& scene, const Object& object);

/// Turns a stream of scenes into the moments at which a track's person or name changes.
class IdentityChanges {
 public:
  /// The tracks that have got, changed or lost either since the scene before.
  std::vector<Object> update(const Scene& scene);

 private:
  std::map<TrackId, Object> identified_;
};

class NameList {
 public:
  /// Gives the same text for every spelling of a name. The library knows only ASCII's letter case,
  /// so the plugin brings Unicode's.
  using Fold = std::string (*)(std::string_view);

  NameList() = default;
  explicit NameList(std::vector<std::string> names, Fold fold = lowered);
  /// As users type it. Blanks do not part names, and nothing does between double quotes.
  static NameList parse(std::string_view text, Fold fold = lowered);

  bool contains(std::string_view name) const;
  bool empty() const { return names_.empty(); }
  /// As they were given.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::vector<std::string> folded_;  ///< Sorted.
  Fold fold_ = lowered;
};

}  // namespace spot
