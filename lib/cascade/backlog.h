// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "cascade/buffer.h"
#include "cascade/program.h"
#include "cascade/tile.h"

namespace spot::cascade {

/// A window that has passed the first stage.
struct Candidate {
  int job = 0;
  int x = 0;
  int y = 0;
  /// Whether OpenCV would have skipped it depends on windows to the left of its vector.
  bool unsure = false;
  bool parked = false;
  int corner = 0;  ///< Of its patch: in the tile, or in its backlog once it is parked.
  float norm = 0;
  float margin = 0;  ///< Once it has passed all.
};

/// Windows of one cascade and step that were left nearly alone in their vectors. Each waits until
/// enough others have reached its stage to fill a vector again. Those that outlast their tile are
/// parked: their patches are copied, side by side, into rows that are laid out as a tile's.
class Backlog {
 public:
  void reset(const Program& program, int stages, int step);
  bool isFor(const Program& program, int stages, int step) const {
    return program_ == &program && this->stages() == stages && step_ == step;
  }

  const Program& program() const { return *program_; }
  int stages() const { return int(waiting_.size()); }
  int step() const { return step_; }
  std::vector<Candidate>& waitingFor(int stage) { return waiting_[stage]; }
  int size() const;

  /// Makes all independent of the tile. False if they are too many and too large for that.
  bool park(const Tile& tile);
  /// Is to be called for each candidate that leaves for good.
  void release(const Candidate& candidate) {
    if (candidate.parked)
      freePlaces_.push_back(candidate.corner);
  }

  /// The top left corner of a candidate's upright or tilted patch.
  const std::uint16_t* patchOf(const Candidate& candidate, const Tile& tile, bool tilted) const {
    if (candidate.parked)
      return parked_.data() + candidate.corner + (tilted ? planeLength() : 0);
    return tile.sums() + candidate.corner + (tilted ? Tile::kTilted : 0);
  }

 private:
  int planeLength() const { return program_->corners.height * Tile::kPitch; }
  void addPlaces();

  const Program* program_ = nullptr;
  int step_ = 1;
  std::vector<std::vector<Candidate>> waiting_;
  Buffer<std::uint16_t> parked_;
  int parkedLength_ = 0;
  int placeWidth_ = 0;  ///< In each phase of a row.
  std::vector<int> freePlaces_;
};

}  // namespace spot::cascade
