// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/keyframe_follower.h"

#include <algorithm>
#include <utility>

#include "tracking/particle_filter.h"

namespace spot::tracking {
namespace {

/// -1 if there is none.
int indexOf(TrackId id, const Scene& scene) {
  const auto found = std::ranges::find(scene.objects, id, &Object::id);
  return id == TrackId::None || found == scene.objects.end() ? -1
                                                             : int(found - scene.objects.begin());
}

/// The likeliest box, and one for where else the object may be.
std::pair<BoxF, BoxF> placesOf(const Span& span, const Object* target, const Mapping& mapping) {
  const BoxF interpolated = span.interpolated();
  const BoxF wholeWay = hull(span.from.box, span.to);
  if (!target)
    return {interpolated, wholeWay};
  // The keyframes know the size better than the tracker, whose box tends to shrink.
  const BoxF seen = mapping.toFrame(target->box);
  const BoxF tracked = boxAround(seen.center(), std::max(seen.width, interpolated.width),
                                 std::max(seen.height, interpolated.height));
  return {tracked, target->confidence > TargetFilter::kPlainView ? interpolated : wholeWay};
}

}  // namespace

KeyframeFollower::KeyframeFollower() { restart(); }

void KeyframeFollower::restart() {
  tracker_ = Tracker(nativeFilters({}), {});
  targets_.clear();
}

void KeyframeFollower::pin(std::span<const Span> spans, const Scene& scene) {
  std::map<TrackId, TrackId> ended = std::exchange(targets_, {});
  for (const Span& span : spans) {
    if (indexOf(span.from.id, scene) < 0)
      targets_.insert(ended.extract(span.from.id));
  }
  for (const auto& [id, target] : ended)
    tracker_.remove(target);
  for (const Span& span : spans) {
    if (const int given = indexOf(span.from.id, scene); given >= 0)
      targets_[span.from.id] = tracker_.add(scene.objects[given].box, span.from.label);
  }
}

void KeyframeFollower::update(const Picture& picture, const TrackerStep& step,
                              std::span<const Span> spans, Scene& scene) {
  pin(spans, scene);
  Scene tracked;
  tracked.size = picture.size();
  tracker_.update(picture, step, workers_, tracked);

  std::vector<std::pair<int, TrackId>> parents;
  for (const Span& span : spans) {
    if (span.absent || indexOf(span.from.id, scene) >= 0)
      continue;
    const int target = indexOf(targets_[span.from.id], tracked);
    const auto [likeliest, elsewhere] =
        placesOf(span, target < 0 ? nullptr : &tracked.objects[target], picture.mapping());
    const int index = int(scene.objects.size());
    parents.emplace_back(index, span.parent);
    scene.objects.emplace_back(span.from).box = likeliest;
    Object& doubt = scene.objects.emplace_back(span.from);
    doubt.box = elsewhere;
    doubt.id = TrackId::None;
    doubt.parent = index;
    doubt.state = ObjectState::Tentative;
  }
  for (const auto& [index, parent] : parents)
    scene.objects[index].parent = indexOf(parent, scene);
}

}  // namespace spot::tracking
