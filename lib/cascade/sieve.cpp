// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/sieve.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cascade/sieve.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "cascade/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {
namespace {

/// Vectors that run a stage together, and so share the loads of its nodes.
constexpr int kTogether = kLanes == 1 ? 1 : 4;
/// Vectors that go through the stages as one list.
constexpr int kListLength = 256;

/// The lanes that come right after an odd number of `rejected` lanes in a row. Adding the first bit
/// of a run carries to the lane after it, and that lane's parity against the first's is the run's.
constexpr LaneSet afterOddRuns(LaneSet rejected) {
  constexpr LaneSet kEven = 0x55555555;
  const LaneSet starts = rejected & ~(rejected << 1);
  return ~rejected &
         (((rejected + (starts & kEven)) & ~kEven) | ((rejected + (starts & ~kEven)) & kEven));
}

/// The stages that are screened straight from the tile, on a list of vectors that shrinks from each
/// to the next.
template <int kStep>
class TilePass {
 public:
  TilePass(Sieve& sieve, const ScanJob& job, int jobIndex, Backlog& backlog)
      : sieve_(sieve),
        job_(job),
        jobIndex_(jobIndex),
        backlog_(backlog),
        program_(job.cascade->program()) {}

  /// Goes down one column of vectors after another, since those share most of their corners.
  void sift(std::span<const Box> areas) {
    const Box tile = sieve_.tile.positions();
    for (int x = 0; x < tile.width; x += kLanes * kStep) {
      const auto wanted = lanesIn(areas, {tile.x + x, tile.y, kLanes * kStep, tile.height});
      for (int y = 0; y < tile.height; y += kStep) {
        if (wanted[y] != 0)
          add(x, y, wanted[y]);
        if (count_ == kListLength)
          emptyList();
      }
    }
    emptyList();
  }

 private:
  struct Place {
    int x;
    int y;
    LaneSet wanted;
    Flatness flatness;
    LaneSet unsure;  ///< As Candidate::unsure.
  };

  /// For each row of a column of vectors.
  static std::array<LaneSet, Tile::kRows> lanesIn(std::span<const Box> areas, const Box& column) {
    std::array<LaneSet, Tile::kRows> rows{};
    for (const Box& area : areas) {
      const Box part = intersection(area, column);
      if (part.empty())
        continue;
      const LaneSet lanes = firstLanes((part.width + kStep - 1) / kStep)
                            << (part.x - column.x) / kStep;
      for (int y = part.y; y < part.bottom(); y += kStep)
        rows[y - column.y] |= lanes;
    }
    return rows;
  }

  HWY_INLINE void add(int x, int y, LaneSet wanted) {
    sieve_.windows += std::popcount(wanted);
    list_[count_] = {sieve_.tile.origin() + y * Tile::kPitch + x / kStep, count_,
                     firstLanes(kLanes), 0};
    places_[count_++] = {x, y, wanted, {}, 0};
  }

  /// Drops the vectors that are flat.
  HWY_NOINLINE void measureDeviations() {
    const Deviations<kStep> deviations(sieve_.tile, program_.window, job_.leastDeviation);
    int kept = 0;
    for (int i = 0, count = count_; i < count; ++i) {
      Place& place = places_[i];
      const Flatness flatness = deviations.measure(place.x, place.y, deviations_ + i * kLanes);
      place.flatness = flatness;
      list_[kept] = list_[i];
      kept += (place.wanted & ~flatness.surelyFlat) != 0;
    }
    count_ = kept;
  }

  void emptyList() {
    if (program_.type == FeatureType::Haar)
      measureDeviations();
    const int exact = backlog_.firstExactStage();
    for (int stage = 0; count_ > 0; ++stage) {
      screen(stage);
      if (stage == 0)
        keepVisited();
      if (stage + 1 < exact)
        thinOut(mostWorthMoving(program_, stage + 1, kPriceInTile), stage + 1);
      else
        thinOut(kLanes, exact);
    }
    runFullBatches(sieve_, backlog_);
  }

  void screen(int stage) {
    for (int i = count_; i % kTogether != 0; ++i)
      list_[i] = list_[count_ - 1];
    screenStage<1, kTogether>(
        {program_, program_.stages[stage], kStep == 1 ? kTileAtStep1 : kTileAtStep2,
         sieve_.tile.sums(), deviations_, stage == 0 && job_.skipAfterRejection},
        list_.data(), count_);
  }

  /// Drops the windows that are flat or unwanted, and those that OpenCV surely skips. That depends
  /// on the run of rejections before a window, which is open if it follows a window that the screen
  /// could not decide, or starts the vector. Such a window goes on, and is looked into if it is a
  /// hit.
  HWY_NOINLINE void keepVisited() {
    for (int i = 0; i < count_; ++i) {
      Windows& windows = list_[i];
      Place& place = places_[windows.index];
      if (job_.skipAfterRejection) {
        const LaneSet rejected = firstLanes(kLanes) & ~(place.flatness.maybeFlat | windows.alive);
        const LaneSet undecided = ~(rejected | windows.sure | place.flatness.surelyFlat);
        const LaneSet opens = undecided << 1 | LaneSet(sieve_.tile.positions().x + place.x > 0);
        place.unsure = (rejected + opens) & ~rejected;
        windows.alive &= place.unsure | ~afterOddRuns(rejected);
      }
      windows.alive &= place.wanted & ~place.flatness.surelyFlat;
    }
  }

  HWY_INLINE void describe(const Windows& windows, int lane, Candidate& candidate) const {
    const Box& origin = sieve_.tile.positions();
    const Place& place = places_[windows.index];
    candidate.job = jobIndex_;
    candidate.x = origin.x + place.x + lane * kStep;
    candidate.y = origin.y + place.y;
    candidate.unsure = (place.unsure >> lane & 1) != 0;
    candidate.deviation = deviations_[windows.index * kLanes + lane];
    candidate.corner = windows.corner + lane;
  }

  /// Drops the empty vectors, and has the windows of those with `most` or fewer wait for `stage`.
  HWY_NOINLINE void thinOut(int most, int stage) {
    // Sorted without branches, which would be as hard to predict as the picture.
    std::array<Windows, kListLength> sparse;
    size_t denseCount = 0;
    size_t sparseCount = 0;
    for (const Windows windows : std::span(list_).first(count_)) {
      const int alive = std::popcount(windows.alive);
      list_[denseCount] = windows;
      sparse[sparseCount] = windows;
      denseCount += alive > most;
      sparseCount += unsigned(alive - 1) < unsigned(most);
    }
    count_ = int(denseCount);
    std::vector<Candidate>& waiting = backlog_.waitingFor(stage);
    for (const Windows& windows : std::span(sparse).first(sparseCount))
      forEachLane(windows.alive,
                  [&](int lane) HWY_ATTR { describe(windows, lane, waiting.emplace_back()); });
  }

  Sieve& sieve_;
  const ScanJob& job_;
  int jobIndex_;
  Backlog& backlog_;
  const Program& program_;
  int count_ = 0;
  std::array<Windows, kListLength> list_;
  std::array<Place, kListLength> places_;  ///< By Windows::index.
  HWY_ALIGN std::int16_t deviations_[kListLength * kLanes];
};

/// Which of the first `count` windows of the tile fail the first stage, exactly.
LaneSet firstRejections(Sieve& sieve, const ScanJob& job, int count) {
  const Program& program = job.cascade->program();
  const auto patchOf = [&](int lane, bool tilted) {
    return sieve.tile.patchAt(sieve.tile.origin() + std::min(lane, count - 1), tilted);
  };
  ExactBatch batch{program, makeBatch(sieve, program, job.level.step, patchOf)};
  LaneSet judged = firstLanes(count);
  if (program.type == FeatureType::Haar)
    judged &= ~normalize(batch, job.leastDeviation);
  return judged & ~runExactStage(batch, program.stages.front(), judged);
}

}  // namespace

void siftTile(Sieve& sieve, const ScanJob& job, int jobIndex, std::span<const Box> areas,
              Backlog& backlog) {
  if (job.level.step == 1)
    TilePass<1>(sieve, job, jobIndex, backlog).sift(areas);
  else
    TilePass<2>(sieve, job, jobIndex, backlog).sift(areas);
}

bool followsOddRun(Sieve& sieve, LumaPlane picture, const ScanJob& job, int x, int y) {
  const Program& program = job.cascade->program();
  const int step = job.level.step;
  int run = 0;
  for (bool unbroken = true; unbroken && x > 0;) {
    const int count = std::min({x / step, kLanes, 16});
    x -= count * step;
    sieve.tile.build(picture, job.level, {x, y, (count - 1) * step + 1, 1}, program.window,
                     channelsOf(program));
    const int rejected =
        std::countl_one(LaneSet(firstRejections(sieve, job, count) << (32 - count)));
    run += rejected;
    unbroken = rejected == count;
  }
  return run % 2 != 0;
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::cascade {

HWY_EXPORT(siftTile);
HWY_EXPORT(runAllBatches);
HWY_EXPORT(followsOddRun);

void sift(Sieve& sieve, const ScanJob& job, int jobIndex, std::span<const Box> areas,
          Backlog& backlog) {
  HWY_DYNAMIC_DISPATCH(siftTile)(sieve, job, jobIndex, areas, backlog);
}

void clearBacklog(Sieve& sieve, Backlog& backlog) {
  HWY_DYNAMIC_DISPATCH(runAllBatches)(sieve, backlog);
}

bool isSkipped(Sieve& sieve, LumaPlane picture, const ScanJob& job, int x, int y) {
  return HWY_DYNAMIC_DISPATCH(followsOddRun)(sieve, picture, job, x, y);
}

}  // namespace spot::cascade
#endif
