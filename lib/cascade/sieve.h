// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs cascades over tiles. Early stages are screened on vectors of neighbouring windows, straight
// from the tile. Windows that are left nearly alone in theirs are regrouped in batches, where the
// few that pass the screen go through every stage exactly.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cascade/backlog.h"
#include "cascade/scanner.h"
#include "cascade/tile.h"

namespace spot::cascade {

/// One thread's scratch memory and findings.
struct Sieve {
  Tile tile;
  Buffer<std::uint16_t> batch;
  std::vector<Candidate> batchMembers;
  std::vector<Candidate> passed;
  std::int64_t windows = 0;
};

/// Evaluates the windows of a job in `areas`, which are within the tile and start on its steps.
/// Those that pass go to `sieve.passed`, now or when the backlog is cleared. It must be parked or
/// cleared before the tile is overwritten.
void sift(Sieve& sieve, const ScanJob& job, int jobIndex, std::span<const Box> areas,
          Backlog& backlog);

void clearBacklog(Sieve& sieve, Backlog& backlog);

/// Whether OpenCV passes over this window: it does if an odd number of windows in a row to its left
/// fail the first stage. Overwrites the tile.
bool isSkipped(Sieve& sieve, LumaPlane picture, const ScanJob& job, int x, int y);

inline Tile::Channels channelsOf(const Program& program) {
  return {program.type == FeatureType::Haar, program.tilted};
}

}  // namespace spot::cascade
