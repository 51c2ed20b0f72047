// SPDX-License-Identifier: LGPL-2.1-or-later
// Which person an object belongs to.
#pragma once

#include <map>
#include <vector>

#include "scene/scene.h"

namespace spot {

/// The object that `object` is a part of, or null.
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

/// Finds, in a stream of scenes, the tracks whose person or name has just changed.
class IdentityChanges {
 public:
  /// The tracks that have got, changed or lost either since the scene before.
  std::vector<Object> update(const Scene& scene);

 private:
  std::map<TrackId, Object> identified_;
};

}  // namespace spot
