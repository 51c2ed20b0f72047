// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "background/blob_finder.h"

namespace spot::background {

/// A blob, followed from picture to picture.
struct Mover {
  struct Fix {
    Blob blob;
    Duration time;
  };

  std::vector<Fix> path{};  ///< Of the last seconds, the oldest first.
  Duration restingFor{};    ///< Since it moved.
  bool travelled = false;   ///< It has gone somewhere, as a thing does and weather does not.

  const Blob& blob() const { return path.back().blob; }
};

/// Follows blobs just far enough to tell things that move from snow, flicker and changes of light.
class Movers {
 public:
  /// A drop or a flake takes less of the picture than this.
  static constexpr double kLargestFlake = 0.01;

  /// Gives the movers of the next picture. None of under `leastArea` pixels counts as travelled.
  std::span<const Mover> follow(Foreground foreground, Duration elapsed, float leastArea);

 private:
  struct Sighting {
    Foreground foreground;
    Duration time;
  };

  bool travels(const Mover& mover) const;
  /// Whether the light has changed lately, so that patches of it grow and join.
  bool relit() const;
  /// Whether many blobs of about that size have been moving; with `alike`, of that shade too.
  bool inSwarm(const Blob& blob, bool alike) const;

  std::vector<Mover> all_;
  std::deque<Sighting> recent_;  ///< The oldest first.
  Duration now_{};
};

}  // namespace spot::background
