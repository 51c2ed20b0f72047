// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "base/duration.h"
#include "base/workers.h"
#include "cascade/scanner.h"
#include "image/picture.h"
#include "scene/scene.h"
#include "search/detection.h"
#include "search/sweep_plan.h"

namespace spot::search {

/// One frame, as a Finder gets it.
struct Moment {
  const Picture& picture;
  Duration elapsed;
  Pace pace;
  Workers& workers;
};

/// What a search makes of one kind: which windows to sweep, and how their hits become objects. It
/// remembers what it has found in the shot. Boxes are in picture coordinates.
class Finder {
 public:
  virtual ~Finder() = default;

  /// All that there is to sweep.
  virtual std::vector<cascade::ScanJob> jobs() const = 0;

  /// Adapts the plan of this frame's sweep.
  virtual void prepare(const Picture& picture, SweepPlan& plan) const = 0;

  /// Appends this frame's objects, and the areas where all that was known has been looked for
  /// again. `hits` include those of other kinds.
  virtual void conclude(const Moment& moment, std::span<const cascade::ScanJob> jobs,
                        std::span<const cascade::Hit> hits, Scene& scene) = 0;

  /// Drops what it has found, as at a cut.
  virtual void forget() = 0;
};

}  // namespace spot::search
