// SPDX-License-Identifier: LGPL-2.1-or-later
// Follows objects in the picture from each of their keyframes to the next.
#pragma once

#include <map>
#include <span>

#include "scene/keyframes.h"
#include "tracking/tracker.h"

namespace spot::tracking {

/// Boxes are in frame coordinates.
class KeyframeFollower {
 public:
  KeyframeFollower();

  /// An object that `scene` has is followed afresh from there. Each of the others is added where
  /// the tracker sees it, with a tentative part wherever else it may be, for redaction to cover.
  void update(const Picture& picture, const TrackerStep& step, std::span<const Span> spans,
              Scene& scene);
  /// The next picture does not follow the last.
  void restart();

 private:
  void pin(std::span<const Span> spans, const Scene& scene);

  Tracker tracker_;
  Workers workers_;
  std::map<TrackId, TrackId> targets_;  ///< The tracker's own id for each object.
};

}  // namespace spot::tracking
