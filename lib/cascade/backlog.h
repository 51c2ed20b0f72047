// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <vector>

#include "cascade/buffer.h"
#include "cascade/program.h"
#include "cascade/scanner.h"
#include "cascade/tile.h"

namespace spot::cascade {

/// A window that has passed the screen of the first stage.
struct Candidate {
  int job = 0;
  int x = 0;
  int y = 0;
  /// Whether OpenCV would have skipped it is yet to be found out.
  bool unsure = false;
  bool parked = false;
  std::int16_t deviation = 0;  ///< As the screen has it.
  int corner = 0;              ///< Of its patch: in the tile, or in its backlog once it is parked.
  float margin = 0;            ///< Once it has passed all.
};

/// Windows of one cascade and step that were left nearly alone in their vectors. Each waits until
/// enough others have reached its stage to fill a vector again. Those that outlast their tile are
/// parked: their patches are copied, side by side, into rows that are laid out as a tile's.
class Backlog {
 public:
  void reset(const ScanJob& job);
  /// All the levels of a cascade at one step fill the same vectors.
  bool isFor(const ScanJob& job) const;

  const Program& program() const { return *program_; }
  int stages() const { return int(waiting_.size()); }
  /// The stages before this are screened. A window that waits for it has yet to pass them exactly.
  int firstExactStage() const { return std::min(program_->screenedStages, stages() - 1); }
  float leastDeviation() const { return leastDeviation_; }
  int step() const { return step_; }
  std::vector<Candidate>& waitingFor(int stage) { return waiting_[stage]; }
  int size() const;
  /// Replaces `taken` with up to `most` of those that wait for `stage`, or else for later ones.
  void take(int stage, size_t most, std::vector<Candidate>& taken);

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
    return tile.patchAt(candidate.corner, tilted);
  }

 private:
  int planeLength() const { return program_->corners.height * Tile::kPitch; }
  void addPlaces();

  const Program* program_ = nullptr;
  int step_ = 1;
  float leastDeviation_ = 0;
  std::vector<std::vector<Candidate>> waiting_;
  Buffer<std::uint16_t> parked_;
  int parkedLength_ = 0;
  int placeWidth_ = 0;  ///< In each phase of a row.
  std::vector<int> freePlaces_;
};

}  // namespace spot::cascade
