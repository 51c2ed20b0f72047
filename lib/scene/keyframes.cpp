// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/keyframes.h"

#include <algorithm>
#include <cmath>

#include "base/words.h"
#include "scene/names.h"

namespace spot {

BoxF Span::interpolated() const {
  const BoxF& box = from.box;
  return {std::lerp(box.x, to.x, progress), std::lerp(box.y, to.y, progress),
          std::lerp(box.width, to.width, progress), std::lerp(box.height, to.height, progress)};
}

void Keyframes::add(double position, const Scene& scene) {
  for (Object object : scene.objects) {
    std::vector<Keyframe>& track = tracks_[object.id];
    if (object.id == TrackId::None || (!track.empty() && track.back().position == position)) {
      oddities_.noId = true;
      continue;
    }
    if (!track.empty() && !(sameWord(track.back().object.label, object.label) &&
                            sameWord(track.back().object.name, object.name)))
      oddities_.renamed = object.id;
    const Object* parent = parentOf(scene, object);
    object.parent = -1;
    object.landmarks.reset();
    track.push_back({position, scene.size, std::move(object), parent ? parent->id : TrackId::None});
  }
}

std::vector<Span> Keyframes::spansAt(double position, Size size) const {
  const auto boxOf = [&](const Keyframe& keyframe) {
    return rescaled(keyframe.object.box, keyframe.size.empty() ? size : keyframe.size, size);
  };
  std::vector<Span> spans;
  for (const auto& [id, track] : tracks_) {
    const auto next = std::ranges::upper_bound(track, position, {}, &Keyframe::position);
    if (next == track.begin() || next == track.end())
      continue;
    const Keyframe& last = next[-1];
    spans.push_back({last.object, last.parent, boxOf(*next),
                     float((position - last.position) / (next->position - last.position))});
    spans.back().from.box = boxOf(last);
  }
  return spans;
}

}  // namespace spot
