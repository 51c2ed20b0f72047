// SPDX-License-Identifier: LGPL-2.1-or-later
// One object that redaction knows of: when it has a mask, and where.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "redaction/concealer.h"
#include "redaction/exemptions.h"
#include "redaction/trail.h"
#include "scene/labels.h"
#include "scene/scene.h"

namespace spot::redaction {

struct MaskOptions {
  float margin = 0;  ///< A share of an object's size, on each side.
  ShapeChoice shape = ShapeChoice::Auto;
};

class Subject {
 public:
  /// The object of a held frame that stands for it.
  struct Sighting {
    Duration time{};
    size_t index = 0;
  };

  /// Begins with `scene.objects[first.index]`.
  Subject(const Scene& scene, const Sighting& first);

  const std::string& label() const { return label_; }
  bool isFace() const { return label_ == kFaceLabel; }
  const Trail& trail() const { return trail_; }
  bool confirmed() const { return confirmed_; }
  /// What a file adds is kept apart from what was detected, so that it takes no mask from that.
  bool imported() const { return imported_; }
  /// A filter would follow a false face as readily as a true one.
  bool worthTracing() const { return confirmed_ || (repeated() && !isFace()); }
  Duration lastSeen() const { return lastSeen_; }

  /// Whether `object`, in the frame after the one at `before`, goes on from here without a break.
  bool leadsTo(const Object& object, Duration before) const;
  void add(const Object& object, const Sighting& sighting);
  /// Takes in a second detection of it in the newest frame.
  void addRepeat(const Object& object);
  /// A tracker has seen it before its first detection.
  void traceBack(Duration time, const BoxF& box);
  /// It is `earlier` found again, and its trail reaches back to that one's last sighting.
  void takeOver(Subject& earlier);

  /// Moves on to the frame at `time`. False once it has no more masks to give.
  bool advance(Duration time);
  /// The next from that frame on, if there is one.
  const Sighting* sighting() const { return sightings_.empty() ? nullptr : &sightings_.front(); }
  /// Whether it has a mask at `time`. It is `checkable` if there were frames to detect it again in.
  bool presentAt(Duration time, bool checkable) const;
  Region maskAt(Duration time, const MaskOptions& options) const;

  Treatment treatment = Treatment::Ignore;  ///< Of its latest sighting that has one.
  bool traced = false;                      ///< Whether it has been followed backwards.

 private:
  /// Whether it has been detected often enough to be believed, however weakly.
  bool repeated() const;
  bool convincing() const;

  std::string label_;
  Trail trail_;
  std::deque<Sighting> sightings_;
  Duration firstSeen_;
  Duration lastSeen_;
  Duration unsearchedSince_;  ///< Before this time, a search had not found it.
  std::optional<Duration> maskedFrom_;
  std::optional<Duration> maskedUntil_;
  float pictureSide_;  ///< The shorter.
  bool confirmed_ = false;
  bool imported_ = false;
  int detections_ = 0;
  float confidence_ = 0;  ///< The highest.
  PointF up_{0, -1};      ///< Towards the top of a head.
};

}  // namespace spot::redaction
