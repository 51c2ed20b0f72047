// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/exact_decoder.h"

#include <algorithm>

namespace spot::cascade_detector {
namespace {

/// Noise makes a weak object's hits come and go; its place is scanned through such a gap.
constexpr Duration kHitLife = std::chrono::milliseconds(300);
constexpr int kCellSide = 8;
/// The hits on one object lie within this ratio of size.
constexpr float kSizeRatio = 1.6F;

}  // namespace

/// Adds the windows that could be grouped with a recent hit, or with what it shows once that has
/// moved a little.
void ExactDecoder::prepare(const Picture& /*picture*/, std::span<ScanJob> jobs) const {
  for (ScanJob& job : jobs) {
    if (std::ranges::find(job.areas, job.level.positions) != job.areas.end())
      continue;
    for (const auto& [cell, recent] : recentHits_) {
      const float ratio = float(job.level.object.width) / float(recent.window.width);
      if (job.cascade == recent.cascade && ratio <= kSizeRatio && ratio >= 1 / kSizeRatio)
        job.areas.push_back(job.level.positionsNear(boxAround(recent.window.center(), 0, 0)));
    }
  }
}

LabelCoverage ExactDecoder::decode(const search::FrameContext& frame, std::span<const ScanJob> jobs,
                                   std::span<const Hit> hits, std::vector<Object>& objects) {
  LabelCoverage coverage{objectClass_.label, Duration::zero()};
  for (auto& [cell, recent] : recentHits_) {
    coverage.areas.push_back(toFloat(recent.window));
    recent.age += frame.elapsed;
  }
  for (const Hit& hit : hits) {
    const Cascade* cascade = jobs[hit.job].cascade;
    if (objectClass_.variantOf(cascade))
      recentHits_[{hit.job, hit.x / kCellSide, hit.y / kCellSide}] = {cascade, hit.box};
  }
  std::erase_if(recentHits_, [](const auto& entry) { return entry.second.age > kHitLife; });

  std::ranges::move(objectsOf(objectClass_, jobs, hits, pyramid_, minNeighbors_),
                    std::back_inserter(objects));
  return coverage;
}

void ExactDecoder::forget() { recentHits_.clear(); }

}  // namespace spot::cascade_detector
