// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <vector>

#include "support/coverage.h"

namespace spot::test {

inline constexpr Size kSceneSize{1280, 720};

inline Object objectAt(float x, int id = 1, const char* label = "face") {
  return {.box = {x, 100, 100, 100}, .label = label, .id = TrackId(id)};
}

inline Scene sceneOf(std::vector<Object> objects, std::optional<Duration> lag = Duration::zero()) {
  Scene scene;
  scene.size = kSceneSize;
  scene.objects = std::move(objects);
  scene.coverage = searchedUpTo(lag);
  return scene;
}

}  // namespace spot::test
