// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/scene_cropper.h"

#include <algorithm>

#include "framing/window.h"
#include "scene/placement.h"

namespace spot::framing {
namespace {

/// An object may reach this share of its size beyond its box.
constexpr float kReach = 0.15F;
/// Where it was not seen, it may have moved by this many of its sizes a second.
constexpr float kDrift = 0.5F;
constexpr double kSameObject = 0.3;

BoxF grownBy(const BoxF& box, float share) {
  return box.grown(share * box.width, share * box.height);
}

/// Redaction takes a lost track that is detected for one in sight, and graphics leave it out.
void markUnseen(Object& object) {
  if (object.state == ObjectState::Confirmed) {
    object.state = ObjectState::Lost;
    object.origin = ObjectOrigin::Detected;
  }
}

void addUnseen(Scene& scene, Object object) {
  markUnseen(object);
  const auto same = std::ranges::find_if(scene.objects, [&](const Object& other) {
    return object.id == TrackId::None
               ? other.label == object.label && iou(other.box, object.box) >= kSameObject
               : other.id == object.id;
  });
  if (same == scene.objects.end()) {
    object.parent = -1;
    object.landmarks.reset();
    scene.objects.push_back(std::move(object));
  } else if (same->state == ObjectState::Tentative) {
    same->state = object.state;
    same->origin = ObjectOrigin::Detected;
    same->confidence = std::max(same->confidence, object.confidence);
  }
}

/// Moves one that lies just outside the window until it has a pixel inside.
void keepAtEdge(Object& object, const BoxF& window) {
  BoxF& box = object.box;
  if (!intersection(box, window).empty() || intersection(grownBy(box, kReach), window).empty())
    return;
  box.x = std::min(std::max(box.x, window.x + 1 - box.width), window.right() - 1);
  box.y = std::min(std::max(box.y, window.y + 1 - box.height), window.bottom() - 1);
  markUnseen(object);
}

}  // namespace

void SceneCropper::push(Duration time, Scene scene, const Box& window) {
  frames_.push_back({time, std::move(scene), window});
}

Scene SceneCropper::pop(Duration hold) {
  for (; frames_.front().time < frames_[oldest_].time - hold; --oldest_)
    frames_.pop_front();
  const Box window = frames_[oldest_].window;
  Scene scene = frames_[oldest_].scene;
  if (hold > Duration::zero()) {
    addFromOtherFrames(scene);
    for (Object& object : scene.objects)
      keepAtEdge(object, toFloat(window));
  }
  ++oldest_;

  moveScene(scene, {window.width, window.height},
            [&](const BoxF& box) { return inWindow(box, window); });
  clipScene(scene);
  std::erase_if(scene.particles,
                [&](PointF point) { return !BoxF::of(scene.size).contains(point); });
  scene.crop = window;
  return scene;
}

/// The nearest frames come first, since their boxes are the best.
void SceneCropper::addFromOtherFrames(Scene& scene) const {
  const Held& own = frames_[oldest_];
  for (size_t away = 1; away < frames_.size(); ++away) {
    for (const size_t index : {oldest_ + away, oldest_ - away}) {
      if (index >= frames_.size() || frames_[index].window == own.window)
        continue;
      const Held& other = frames_[index];
      const float drift = kDrift * float(std::abs(inSeconds(other.time - own.time)));
      for (Object object : other.scene.objects) {
        const bool shown = intersection(covering(object.box), other.window) == covering(object.box);
        object.box = grownBy(object.box, drift);
        if (!shown && object.state != ObjectState::Lost &&
            !intersection(object.box, toFloat(own.window)).empty())
          addUnseen(scene, std::move(object));
      }
    }
  }
}

}  // namespace spot::framing
