// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/names.h"

#include <algorithm>
#include <utility>

namespace spot {

const Object* parentOf(const Scene& scene, const Object& object) {
  return size_t(object.parent) < scene.objects.size() ? &scene.objects[object.parent] : nullptr;
}

const Object& identifiedBy(const Scene& scene, const Object& object) {
  if (isIdentified(object))
    return object;
  if (const Object* parent = parentOf(scene, object); parent && isIdentified(*parent))
    return *parent;
  const auto face = std::ranges::find_if(scene.objects, [&](const Object& part) {
    return isIdentified(part) && parentOf(scene, part) && *parentOf(scene, part) == object;
  });
  if (face == scene.objects.end())
    return object;
  const auto faces = std::ranges::count_if(scene.objects, [&](const Object& part) {
    return part.parent == face->parent && part.label == face->label;
  });
  return faces == 1 ? *face : object;
}

std::vector<Object> IdentityChanges::update(const Scene& scene) {
  std::map<TrackId, Object> before = std::exchange(identified_, {});
  std::vector<Object> changed;
  for (const Object& object : scene.objects) {
    if (object.id == TrackId::None)
      continue;
    if (!sameIdentity(before[object.id], object))
      changed.push_back(object);
    if (isIdentified(object))
      identified_.emplace(object.id, object);
  }
  return changed;
}

}  // namespace spot
