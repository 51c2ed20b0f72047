// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/placement.h"

#include <utility>

namespace spot {

void moveScene(Scene& scene, Size size, const std::function<BoxF(const BoxF&)>& move) {
  scene.size = size;
  const auto movePoint = [&](PointF& point) { point = move({point.x, point.y, 0, 0}).center(); };
  for (Object& object : scene.objects) {
    object.box = move(object.box);
    if (object.landmarks)
      std::ranges::for_each(*object.landmarks, movePoint);
  }
  for (LabelCoverage& searched : scene.coverage.labels) {
    std::ranges::transform(searched.areas, searched.areas.begin(), move);
    searched.minSize = float(std::sqrt(move({0, 0, searched.minSize, searched.minSize}).area()));
  }
  std::ranges::for_each(scene.particles, movePoint);
}

void clipScene(Scene& scene) {
  const auto clip = [frame = BoxF::of(scene.size)](BoxF& box) {
    // A box that is inside keeps its very numbers, which subtracting edges would round.
    if (box.x < 0 || box.y < 0 || box.right() > frame.width || box.bottom() > frame.height)
      box = intersection(box, frame);
    return !box.empty() && std::isfinite(box.x + box.y);
  };
  for (LabelCoverage& searched : scene.coverage.labels) {
    for (BoxF& area : std::exchange(searched.areas, {})) {
      if (clip(area))
        searched.areas.push_back(area);
    }
  }

  std::vector<int> newIndex;
  for (Object& object : std::exchange(scene.objects, {})) {
    const bool kept = clip(object.box);
    newIndex.push_back(kept ? int(scene.objects.size()) : -1);
    if (kept)
      scene.objects.push_back(std::move(object));
  }
  for (Object& object : scene.objects)
    object.parent = size_t(object.parent) < newIndex.size() ? newIndex[object.parent] : -1;
}

}  // namespace spot
