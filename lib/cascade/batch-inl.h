// SPDX-License-Identifier: LGPL-2.1-or-later
// The later stages, on windows from a Backlog. Their patches are transposed so that each window is
// a lane and each corner one aligned vector: full vectors, and no gathers.
#if defined(SPOT_CASCADE_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_BATCH_INL_H
#undef SPOT_CASCADE_BATCH_INL_H
#else
#define SPOT_CASCADE_BATCH_INL_H
#endif

#include <bit>

#include "cascade/sieve.h"
#include "cascade/stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// What it costs to move 64 corners to a batch, in loads of a vector from a tile or from a batch.
/// Measured; half or twice as much changes the time by a few percent.
inline constexpr int kPriceInTile = kLanes == kMostLanes ? 4 : 6;
inline constexpr int kPriceInBatch = 7;

/// The most windows in a vector for which moving them to a batch costs less than the idle lanes
/// would.
HWY_INLINE int mostWorthMoving(const Program& program, int stage, int price) {
  const auto cost = float(program.stages[stage].cost * 64);
  const int moving = program.patchLength() * price * kLanes;
  return std::min(int(cost * kLanes / (float(moving) + cost)), kLanes - 1);
}

#if HWY_TARGET != HWY_SCALAR

template <int kStep>
void transposePatches(const std::uint16_t* const* patches, Size size, std::uint16_t* out) {
  // Each row's overrun is overwritten by the next.
  for (int y = 0; y < size.height; ++y)
    for (int first = 0; first < size.width; first += 8 * kStep)
      for (int x = first; x < first + kStep; ++x)
        transposeEight(patches, Tile::offsetOf(x, y, kStep), out + (y * size.width + x) * kLanes,
                       kStep * kLanes);
}

/// Takes up to a vector of the windows that wait for `stage` or later ones. Those that are further
/// on just pass the stages between again. Unless they are the `last`, survivors may wait anew.
inline void runBatch(Sieve& sieve, Backlog& backlog, int stage, bool last) {
  const Program& program = backlog.program();
  std::vector<Candidate>& members = sieve.batchMembers;
  members.clear();
  for (int from = stage; from < backlog.stages() && members.size() < kLanes; ++from) {
    std::vector<Candidate>& waiting = backlog.waitingFor(from);
    const size_t taken = std::min(waiting.size(), kLanes - members.size());
    members.insert(members.end(), waiting.end() - std::ptrdiff_t(taken), waiting.end());
    waiting.resize(waiting.size() - taken);
  }
  const int count = int(members.size());

  HWY_ALIGN float norms[kWideLength] = {};
  for (int lane = 0; lane < count; ++lane)
    norms[wideIndexOf(lane)] = members[lane].norm;
  std::uint16_t* batch = sieve.batch.reserve(size_t(program.patchLength() + 16) * kLanes);
  for (int plane = 0; plane < program.planes(); ++plane) {
    const std::uint16_t* patches[kLanes];
    for (int lane = 0; lane < kLanes; ++lane)
      patches[lane] = backlog.patchOf(members[std::min(lane, count - 1)], sieve.tile, plane != 0);
    (backlog.step() == 1 ? transposePatches<1>
                         : transposePatches<2>)(patches, program.corners,
                                                batch + plane * program.patchLength() / 2 * kLanes);
  }

  HWY_ALIGN std::int32_t surpluses[kWideLength];
  Windows windows{0, 0, 0, firstLanes(count)};
  do {
    runStage<kLanes / kBatchUnit, 1>(
        {program, program.stages[stage++], kBatch, batch, norms, surpluses}, &windows, 1);
  } while (stage < backlog.stages() &&
           std::popcount(windows.alive) >
               (last ? 0 : mostWorthMoving(program, stage, kPriceInBatch)));

  const bool done = stage == backlog.stages();
  forEachLane(windows.alive, [&](int lane) {
    members[lane].margin = marginOf(surpluses, lane, program.stages[stage - 1]);
    (done ? sieve.passed : backlog.waitingFor(stage)).push_back(members[lane]);
  });
  forEachLane(firstLanes(count) & ~(done ? 0 : windows.alive),
              [&](int lane) { backlog.release(members[lane]); });
}

#else

/// A window is never nearly alone in a vector of one.
inline void runBatch(Sieve& /*sieve*/, Backlog& /*backlog*/, int /*stage*/, bool /*last*/) {}

#endif

inline void runFullBatches(Sieve& sieve, Backlog& backlog) {
  for (int stage = 1; stage < backlog.stages(); ++stage)
    while (backlog.waitingFor(stage).size() >= kLanes)
      runBatch(sieve, backlog, stage, false);
}

inline void runAllBatches(Sieve& sieve, Backlog& backlog) {
  for (int stage = 1; stage < backlog.stages(); ++stage)
    while (!backlog.waitingFor(stage).empty())
      runBatch(sieve, backlog, stage, backlog.size() <= kLanes);
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
