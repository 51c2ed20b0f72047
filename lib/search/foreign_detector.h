// SPDX-License-Identifier: LGPL-2.1-or-later
// Another plugin's detector, of which we see only the regions that it leaves on frames.
#pragma once

#include <optional>
#include <vector>

#include "base/duration.h"
#include "scene/scene.h"

namespace spot::search {

/// The Object::weight of a score that we did not calibrate.
float weightOfForeignScore(float score);

/// A frame without regions may be one that the detector skipped, so how often it runs is learned
/// from how often it is heard.
class ForeignDetector {
 public:
  /// `interval` is how often a detector that is known to be there is set to run.
  explicit ForeignDetector(std::optional<Duration> interval = std::nullopt) : stated_(interval) {}

  /// Adds the next frame's `regions` to `scene`, and their coverage once there is a detector.
  void addTo(Scene& scene, std::vector<Object> regions, Duration elapsed);

 private:
  Duration interval() const;

  std::optional<Duration> stated_;
  std::optional<Duration> sinceHeard_;
  Duration lastGap_{};
  Duration shortestGap_ = Duration::max();
  bool steady_ = false;  ///< It has kept to the shortest gap twice running.
};

}  // namespace spot::search
