// SPDX-License-Identifier: LGPL-2.1-or-later
// Follows objects in the picture from where they are known, towards the ends of their shots.
#pragma once

#include <optional>
#include <span>

#include "two_pass/analysis.h"

namespace spot::two_pass {

enum class Direction { Backwards = -1, Forwards = 1 };

/// A track, or a box that the user gave, to be followed further in one direction.
struct Extension {
  Direction direction = Direction::Forwards;
  Sighting start;
  /// What it extends. Null for a user's box, which is never given up.
  const Tracklet* tracklet = nullptr;

  // What came of it:
  /// One for each frame from `start` to `end`. Empty for a frame that the object has left.
  std::vector<BoxF> boxes{start.box};
  Sighting end = start;
  TrackId met = TrackId::None;     ///< The track that it ran into there.
  std::optional<Sighting> lost{};  ///< Where a user's box first went out of sight in mid-picture.
};

/// Follows each from its start. Holds `cached` frames at most: the more, the fewer are decoded
/// twice.
void extend(std::span<Extension> extensions, Analysis& analysis, Footage& footage,
            FrameNumber cached);

/// Whether an object there may be coming into the frame, or leaving it.
bool atEdge(const BoxF& box, Size frame);

}  // namespace spot::two_pass
