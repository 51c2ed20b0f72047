// SPDX-License-Identifier: LGPL-2.1-or-later
// Paints targets on a backdrop, and runs a tracker with the native filter on them.
#pragma once

#include <random>
#include <set>

#include "scene/track_events.h"
#include "search/foreign_detector.h"
#include "support/footage.h"
#include "tracking/particle_filter.h"
#include "tracking/tracker.h"

namespace spot::tracking {

using namespace std::chrono_literals;

constexpr Size kSize = {320, 160};

/// A patch of coloured tiles. The same `pattern` gives the same tiles.
struct Actor {
  BoxF box;
  unsigned pattern = 1;
};

inline void paint(test::OwnedFrame& frame, const Actor& actor, int tiles, int contrast) {
  const Box box = rounded(actor.box);
  const Box visible = intersection(box, Box::of(frame.size()));
  for (int y = visible.y; y < visible.bottom(); ++y) {
    for (int x = visible.x; x < visible.right(); ++x) {
      const unsigned tile =
          (y - box.y) * tiles / box.height * tiles + (x - box.x) * tiles / box.width;
      const unsigned noise = ((tile + 1) * (tile + 7) + actor.pattern * 977) * 2654435761U >> 20;
      frame.plane(0).at(x, y) = 128 - contrast / 2 + int(noise % contrast);
      frame.plane(1).at(x / 2, y / 2) =
          128 + (actor.pattern % 3) * 30 - (actor.pattern > 0 ? 35 : 0);
      frame.plane(2).at(x / 2, y / 2) =
          128 + (actor.pattern % 2) * 60 - (actor.pattern > 0 ? 30 : 0);
    }
  }
}

inline Object face(const BoxF& box, float confidence = 1,
                   ObjectState state = ObjectState::Confirmed) {
  return {.box = box, .label = "face", .confidence = confidence, .state = state};
}

/// Plays frames to a tracker and keeps what it said.
struct Stage {
  explicit Stage(int threads = 1) : workers(threads) { resize(kSize); }

  void resize(Size size) {
    backdrop = test::OwnedFrame(size);
    paint(backdrop, {BoxF::of(size), 0}, 23, 40);
  }

  /// Later actors are in front.
  void play(const std::vector<Actor>& actors, const std::vector<Object>& detections) {
    test::OwnedFrame frame = backdrop;
    for (const Actor& actor : actors)
      paint(frame, actor, 5, 200);
    scene = {};
    scene.size = frame.size();
    scene.objects = detections;
    scene.cut = std::exchange(cut, false);
    scene.gradual = gradual;
    if (foreign)
      foreign->addTo(scene, std::exchange(scene.objects, {}), step.elapsed);
    else
      scene.coverage.merge(
          {"face", searchLag, std::vector(searching ? 1 : 0, BoxF::of(scene.size))});
    tracker.update(frame.picture(), step, workers, scene);
    for (const TrackEvent& event : trackEvents.update(scene.objects))
      events.push_back(std::to_string(int(event.object.id)) + " " + event.stateName());
  }

  void hold(int frames, const std::vector<Actor>& actors, const std::vector<Object>& detections) {
    for (int frame = 0; frame < frames; ++frame)
      play(actors, detections);
  }

  std::vector<Object> shown() const {
    std::vector<Object> objects = scene.objects;
    std::erase_if(objects, [](const Object& o) { return o.state != ObjectState::Confirmed; });
    return objects;
  }

  /// The id of the shown object on `box`, or 0.
  int idOn(const BoxF& box, double leastOverlap = 0.6) const {
    for (const Object& object : shown()) {
      if (iou(object.box, box) >= leastOverlap)
        return int(object.id);
    }
    return 0;
  }

  Tracker tracker{nativeFilters({}), {}};
  Workers workers;
  test::OwnedFrame backdrop{kSize};
  TrackerStep step;
  std::optional<search::ForeignDetector> foreign;
  bool searching = true;
  std::optional<Duration> searchLag;
  bool cut = false;
  bool gradual = false;
  Scene scene;
  TrackEvents trackEvents;
  std::vector<std::string> events;
};

}  // namespace spot::tracking
