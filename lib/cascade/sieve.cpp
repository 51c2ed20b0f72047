// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/sieve.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cascade/sieve.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "cascade/batch-inl.h"
#include "cascade/norms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {
namespace {

/// Vectors that run a stage together, and so share the loads of its nodes.
constexpr int kTogether = kLanes == 1 ? 1 : kLanes == kMostLanes ? 4 : 2;
/// Vectors that go through the stages as one list.
constexpr int kListLength = 128;

/// The lanes that come right after an odd number of `rejected` lanes in a row. Adding the first bit
/// of a run carries to the lane after it, and that lane's parity against the first's is the run's.
constexpr LaneSet afterOddRuns(LaneSet rejected) {
  constexpr LaneSet kEven = 0x55555555;
  const LaneSet starts = rejected & ~(rejected << 1);
  return ~rejected &
         (((rejected + (starts & kEven)) & ~kEven) | ((rejected + (starts & ~kEven)) & kEven));
}

/// The stages that run straight from the tile, on a list of vectors that shrinks from each to the
/// next.
class TilePass {
 public:
  TilePass(Sieve& sieve, const ScanJob& job)
      : sieve_(sieve),
        job_(job),
        program_(job.cascade->program()),
        step_(job.level.step),
        normalizer_(sieve.tile, program_.window, step_, job.leastDeviation),
        rows_((sieve.tile.positions().height + step_ - 1) / step_),
        surpluses_(sieve.surpluses.reserve(kListLength * kWideLength)) {
    NormCache& cache = sieve.norms;
    const size_t vectors = size_t(sieve.tile.positions().width / (kLanes * step_) + 1) * rows_;
    norms_ = cache.values.reserve(vectors * kWideLength);
    if (program_.type == FeatureType::Haar &&
        (cache.tile != sieve.tile.serial() || cache.window != program_.window ||
         cache.leastDeviation != job.leastDeviation)) {
      cache.tile = sieve.tile.serial();
      cache.window = program_.window;
      cache.leastDeviation = job.leastDeviation;
      cache.entries.assign(vectors, {});
    }
  }

  bool full() const { return count_ == kListLength; }

  /// Lists the vector at (x, y) of the tile, unless it is flat.
  HWY_INLINE void add(int x, int y, LaneSet wanted) {
    using Entry = NormCache::Entry;
    const int column = x >> (step_ - 1);
    int norms = 0;
    if (program_.type == FeatureType::Haar) {
      const int index = column / kLanes * rows_ + (y >> (step_ - 1));
      Entry& entry = sieve_.norms.entries[index];
      norms = index * kWideLength;
      if (entry == Entry::Unknown)
        entry = normalizer_.measure(x, y, norms_ + norms) ? Entry::Measured : Entry::Flat;
      if (entry == Entry::Flat)
        return;
    }
    list_[count_] = {sieve_.tile.origin() + y * Tile::kPitch + column, norms, count_,
                     firstLanes(kLanes)};
    places_[count_++] = {x, y, wanted, kLanes};
  }

  /// The lanes of the only vector that fail the first stage.
  LaneSet firstRejections() {
    runOnList(0);
    return count_ > 0 ? livelyLanes(list_[0]) & ~list_[0].alive : 0;
  }

  /// Empties the list.
  void run(int jobIndex, Backlog& backlog) {
    for (int stage = 0; count_ > 0; ++stage) {
      runOnList(stage);
      if (stage == 0)
        keepVisited();
      if (stage + 1 == backlog.stages())
        takeHits(jobIndex, program_.stages[stage]);
      else
        thinOut(jobIndex, mostWorthMoving(program_, stage + 1, kPriceInTile),
                backlog.waitingFor(stage + 1));
    }
    runFullBatches(sieve_, backlog);
  }

 private:
  struct Place {
    int x;
    int y;
    LaneSet wanted;
    int unsureLane;
  };

  HWY_INLINE LaneSet livelyLanes(const Windows& windows) const {
    return program_.type == FeatureType::Haar ? normalizer_.livelyLanes(norms_ + windows.norms)
                                              : firstLanes(kLanes);
  }

  void runOnList(int stage) {
    for (int i = count_; i % kTogether != 0; ++i)
      list_[i] = list_[count_ - 1];
    runStage<1, kTogether>(
        {program_, program_.stages[stage], step_ == 1 ? kTileAtStep1 : kTileAtStep2,
         sieve_.tile.sums(), norms_, surpluses_},
        list_.data(), count_);
  }

  /// Replays OpenCV's skipping. Only the first lane that was not rejected can depend on windows
  /// outside the vector; it goes on, and is looked into if it turns out a hit.
  void keepVisited() {
    for (int i = 0; i < count_; ++i) {
      Place& place = places_[i];
      const LaneSet lively = livelyLanes(list_[i]);
      LaneSet rejected = job_.skipAfterRejection ? lively & ~list_[i].alive : 0;
      if (job_.skipAfterRejection && sieve_.tile.positions().x + place.x > 0) {
        place.unsureLane = std::countr_one(rejected);
        rejected &= rejected + 1;
      }
      list_[i].alive &= lively & place.wanted & ~afterOddRuns(rejected);
    }
  }

  HWY_INLINE Candidate& addCandidate(const Windows& windows, int lane, int jobIndex,
                                     std::vector<Candidate>& candidates) const {
    const Box& origin = sieve_.tile.positions();
    const Place& place = places_[windows.place];
    Candidate& candidate = candidates.emplace_back();
    candidate.job = jobIndex;
    candidate.x = origin.x + place.x + lane * step_;
    candidate.y = origin.y + place.y;
    candidate.unsure = lane == place.unsureLane;
    candidate.corner = windows.corner + lane;
    candidate.norm = norms_[windows.norms + wideIndexOf(lane)];
    return candidate;
  }

  /// Drops the empty vectors, and moves the windows of those with `most` or fewer to `waiting`.
  void thinOut(int jobIndex, int most, std::vector<Candidate>& waiting) {
    // Sorted without branches, which would be as hard to predict as the picture.
    std::array<Windows, kListLength> dense;
    std::array<Windows, kListLength> sparse;
    size_t denseCount = 0;
    size_t sparseCount = 0;
    for (const Windows& windows : std::span(list_).first(count_)) {
      const int alive = std::popcount(windows.alive);
      dense[denseCount] = windows;
      sparse[sparseCount] = windows;
      denseCount += alive > most;
      sparseCount += unsigned(alive - 1) < unsigned(most);
    }
    count_ = int(denseCount);
    std::copy_n(dense.begin(), denseCount, list_.begin());
    for (const Windows& windows : std::span(sparse).first(sparseCount))
      forEachLane(windows.alive,
                  [&](int lane) HWY_ATTR { addCandidate(windows, lane, jobIndex, waiting); });
  }

  void takeHits(int jobIndex, const StageCode& code) {
    for (int i = 0; i < count_; ++i)
      forEachLane(list_[i].alive, [&](int lane) HWY_ATTR {
        addCandidate(list_[i], lane, jobIndex, sieve_.passed).margin =
            marginOf(surpluses_ + i * kWideLength, lane, code);
      });
    count_ = 0;
  }

  Sieve& sieve_;
  const ScanJob& job_;
  const Program& program_;
  int step_;
  Normalizer normalizer_;
  int rows_;
  float* norms_ = nullptr;
  std::int32_t* surpluses_;
  int count_ = 0;
  std::array<Windows, kListLength> list_;
  std::array<Place, kListLength> places_;  ///< By Windows::place.
};

}  // namespace

void siftTile(Sieve& sieve, const ScanJob& job, int jobIndex, std::span<const Box> areas,
              Backlog& backlog) {
  const Box tile = sieve.tile.positions();
  const int step = job.level.step;
  TilePass pass(sieve, job);
  // Down one column of vectors after another, since those share most of their corners.
  for (int x = 0; x < tile.width; x += kLanes * step) {
    std::array<LaneSet, Tile::kRows> wanted{};
    const Box column{tile.x + x, tile.y, kLanes * step, tile.height};
    for (const Box& area : areas) {
      const Box part = intersection(area, column);
      if (part.empty())
        continue;
      const LaneSet lanes = firstLanes((part.width + step - 1) / step)
                            << (part.x - column.x) / step;
      for (int y = part.y; y < part.bottom(); y += step)
        wanted[y - tile.y] |= lanes;
    }
    for (int y = 0; y < tile.height; y += step) {
      if (wanted[y] == 0)
        continue;
      sieve.windows += std::popcount(wanted[y]);
      pass.add(x, y, wanted[y]);
      if (pass.full())
        pass.run(jobIndex, backlog);
    }
  }
  pass.run(jobIndex, backlog);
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
    TilePass pass(sieve, job);
    pass.add(0, 0, firstLanes(count));
    const int rejected = std::countl_one(LaneSet(pass.firstRejections() << (32 - count)));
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
