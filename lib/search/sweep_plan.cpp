// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/sweep_plan.h"

#include <algorithm>
#include <map>

#include "search/segmentation.h"

namespace spot::search {
namespace {

/// The hits on one object lie within this share of a window of each other, and this ratio of size.
constexpr float kReach = 0.25F;
constexpr float kSizeRatio = 1.6F;

BoxF withinReach(const BoxF& area, Size object) {
  return area.grown(kReach * float(object.width), kReach * float(object.height));
}

/// The positions whose window's centre lies in `area`, which is in picture pixels.
Box positionsCenteredIn(const cascade::Level& level, const BoxF& area) {
  const BoxF corners{(area.x - float(level.object.width) / 2) / level.scale,
                     (area.y - float(level.object.height) / 2) / level.scale,
                     area.width / level.scale + 1, area.height / level.scale + 1};
  return intersection(rounded(corners), level.positions);
}

}  // namespace

SweepPlan::SweepPlan(std::vector<cascade::ScanJob> jobs, const SearchArea& area)
    : jobs_(std::move(jobs)) {
  std::map<float, std::int64_t> windowsOfScale;
  for (const cascade::ScanJob& job : jobs_) {
    const std::int64_t windows = job.level.windowsIn(job.level.positions);
    windowsOfScale[job.level.scale] += windows;
    windowsPossible_ += windows;
  }

  // Each scale gets a stretch of the ring in proportion to its windows, and never an empty one.
  std::map<float, Arc> placeOfScale;
  const double spare = double(Arc::kLap - std::ssize(windowsOfScale));
  std::int64_t start = 0;
  for (const auto& [scale, windows] : windowsOfScale) {
    const auto length = 1 + std::int64_t(spare * double(windows) / double(windowsPossible_ + 1));
    placeOfScale[scale] = {start, length};
    start += length;
  }

  for (const cascade::ScanJob& job : jobs_) {
    Layer& layer = layers_.emplace_back(Layer{placeOfScale[job.level.scale], {}});
    for (const Box& piece : area.pieces()) {
      layer.allowed.push_back(
          positionsCenteredIn(job.level, withinReach(toFloat(piece), job.level.object)));
    }
  }
}

template <typename Visit>
void SweepPlan::forEachPart(size_t job, const Arc& arc, Visit visit) const {
  const Layer& layer = layers_[job];
  const Box& all = jobs_[job].level.positions;
  const auto rowAt = [&](std::int64_t point) {
    const std::int64_t into =
        std::clamp<std::int64_t>(point - layer.place.start, 0, layer.place.length);
    return all.y + int(into * all.height / layer.place.length);
  };
  const auto visitBetween = [&](std::int64_t from, std::int64_t to) {
    const Box rows = Box::between(all.x, rowAt(from), all.right(), rowAt(to));
    for (const Box& allowed : layer.allowed) {
      if (const Box part = intersection(rows, allowed); !part.empty())
        visit(part);
    }
  };
  if (arc.whole()) {
    visitBetween(0, Arc::kLap);
    return;
  }
  visitBetween(arc.start, arc.start + arc.length);
  visitBetween(0, arc.start + arc.length - Arc::kLap);
}

void SweepPlan::plan(const Turn& turn, const background::Motion* changes) {
  complete_ = turn.due.whole() && !changes;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    cascade::ScanJob& job = jobs_[i];
    const auto addAll = [&](const Box& part) { job.areas.push_back(part); };
    job.areas.clear();
    if (!changes) {
      forEachPart(i, turn.due, addAll);
      continue;
    }
    forEachPart(i, turn.refresh, addAll);
    forEachPart(i, turn.due,
                [&](const Box& part) { appendChangedAreas(job.level, part, *changes, job.areas); });
  }
}

void SweepPlan::setLeastDeviation(const cascade::Cascade& cascade, float deviation) {
  for (cascade::ScanJob& job : jobs_) {
    if (job.cascade == &cascade)
      job.leastDeviation = deviation;
  }
}

void SweepPlan::addAround(const cascade::Cascade& cascade, const Box& window) {
  if (complete_)
    return;
  const BoxF center = boxAround(toFloat(window).center(), 0, 0);
  for (cascade::ScanJob& job : jobs_) {
    const float ratio = float(job.level.object.width) / float(window.width);
    if (job.cascade == &cascade && ratio <= kSizeRatio && ratio >= 1 / kSizeRatio)
      job.areas.push_back(positionsCenteredIn(job.level, withinReach(center, job.level.object)));
  }
}

}  // namespace spot::search
