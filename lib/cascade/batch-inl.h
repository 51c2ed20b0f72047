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

#include "cascade/norms-inl.h"
#include "cascade/screen-inl.h"
#include "cascade/sieve.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// What it costs to move 64 corners to a batch, in loads of a vector from a tile or from a batch.
/// Measured; half or twice as much changes the time by a few percent.
inline constexpr int kPriceInTile = kLanes == kMostLanes ? 6 : 9;
inline constexpr int kPriceInBatch = 8;

/// The most windows in a vector for which moving them to a batch costs less than the idle lanes
/// would.
HWY_INLINE int mostWorthMoving(const Program& program, int stage, int price) {
  const auto cost = float(program.stages[stage].cost * 64);
  const int moving = program.patchLength() * price * kLanes;
  return std::min(int(cost * kLanes / (float(moving) + cost)), kLanes - 1);
}

template <int kStep>
void transposePatches(const std::uint16_t* const* patches, Size size, std::uint16_t* out) {
  // Each row's overrun is overwritten by the next.
  for (int y = 0; y < size.height; ++y)
    for (int first = 0; first < size.width; first += 8 * kStep)
      for (int x = first; x < first + kStep; ++x)
        transposeEight(patches, Tile::offsetOf(x, y, kStep),
                       out + (y * size.width + x) * kBatchPitch, kStep * kBatchPitch);
}

/// Makes a batch of the patches whose top left corners are at `patchOf(lane, tilted)`.
template <typename PatchOf>
HWY_INLINE const std::uint16_t* makeBatch(Sieve& sieve, const Program& program, int step,
                                          const PatchOf& patchOf) {
  constexpr int kOverrun = 16;
  std::uint16_t* batch =
      sieve.batch.reserve(size_t(program.patchLength() + kOverrun) * kBatchPitch);
  for (int plane = 0; plane < program.planes(); ++plane) {
    const std::uint16_t* patches[kLanes];
    for (int lane = 0; lane < kLanes; ++lane)
      patches[lane] = patchOf(lane, plane != 0);
    std::uint16_t* out = batch + plane * program.patchLength() / 2 * kBatchPitch;
    if (step == 1)
      transposePatches<1>(patches, program.corners, out);
    else
      transposePatches<2>(patches, program.corners, out);
  }
  return batch;
}

/// Up to a vector of the windows that wait in a Backlog, on their way through the stages.
class Batch {
 public:
  /// Takes those that wait for `stage` or later ones. Those that are further on just pass the
  /// stages between again. Unless they are the `last`, survivors may wait anew.
  Batch(Sieve& sieve, Backlog& backlog, int stage, bool last)
      : sieve_(sieve),
        backlog_(backlog),
        program_(backlog.program()),
        members_(sieve.batchMembers),
        stage_(stage),
        last_(last) {
    backlog.take(stage, kLanes, members_);
    const int count = int(members_.size());
    alive_ = firstLanes(count);
    patches_ = makeBatch(sieve, program_, backlog.step(), [&](int lane, bool tilted) {
      return backlog.patchOf(members_[std::min(lane, count - 1)], sieve.tile, tilted);
    });
  }

  void run() {
    if (stage_ >= backlog_.firstExactStage() || screen())
      runExactly();
    const bool done = stage_ == backlog_.stages();
    forEachLane(alive_, [&](int lane) {
      (done ? sieve_.passed : backlog_.waitingFor(stage_)).push_back(members_[lane]);
    });
    forEachLane(firstLanes(int(members_.size())) & ~(done ? 0 : alive_),
                [&](int lane) { backlog_.release(members_[lane]); });
  }

 private:
  bool worthGoingOn() const {
    return std::popcount(alive_) > (last_ ? 0 : mostWorthMoving(program_, stage_, kPriceInBatch));
  }

  /// Whether to go on to the exact stages.
  bool screen() {
    HWY_ALIGN std::int16_t deviations[kLanes] = {};
    for (size_t lane = 0; lane < members_.size(); ++lane)
      deviations[lane] = members_[lane].deviation;
    Windows windows{0, 0, alive_, 0};
    do {
      screenStage<kBatchSpread, 1>(
          {program_, program_.stages[stage_++], kBatch, patches_, deviations}, &windows, 1);
      alive_ = windows.alive;
    } while (stage_ < backlog_.firstExactStage() && worthGoingOn());
    return last_ && alive_ != 0;
  }

  void runExactly() {
    ExactBatch batch{program_, patches_};
    if (program_.type == FeatureType::Haar)
      alive_ &= ~normalize(batch, backlog_.leastDeviation());
    if (stage_ == backlog_.firstExactStage())
      for (int screened = 0; screened < stage_ && alive_ != 0; ++screened)
        alive_ = runExactStage(batch, program_.stages[screened], alive_);
    do
      alive_ = runExactStage(batch, program_.stages[stage_++], alive_);
    while (stage_ < backlog_.stages() && worthGoingOn());
    forEachLane(alive_, [&](int lane) {
      members_[lane].margin = marginOf(batch, lane, program_.stages[stage_ - 1]);
    });
  }

  Sieve& sieve_;
  Backlog& backlog_;
  const Program& program_;
  std::vector<Candidate>& members_;
  int stage_;  ///< The next.
  bool last_;
  LaneSet alive_;
  const std::uint16_t* patches_;
};

inline void runFullBatches(Sieve& sieve, Backlog& backlog) {
  for (int stage = 0; stage < backlog.stages(); ++stage)
    while (backlog.waitingFor(stage).size() >= kLanes)
      Batch(sieve, backlog, stage, false).run();
}

inline void runAllBatches(Sieve& sieve, Backlog& backlog) {
  for (int stage = 0; stage < backlog.stages(); ++stage)
    while (!backlog.waitingFor(stage).empty())
      Batch(sieve, backlog, stage, backlog.size() <= kLanes).run();
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
