// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/searcher.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.h"

namespace spot::search {
namespace {

/// Boxes are carried over frames too late to search for no longer than this.
constexpr Duration kLongestCarry = std::chrono::seconds(1);

Duration refreshPeriodOf(const Detectors& detectors) {
  Duration shortest = Duration::max();
  for (const auto& detector : detectors)
    shortest = std::min(shortest, detector->refreshPeriod());
  return shortest;
}

int leastChangeOf(const Detectors& detectors) {
  int least = background::Motion::kBlockSide * background::Motion::kBlockSide;
  for (const auto& detector : detectors)
    least = std::min(least, detector->leastChange());
  return least;
}

}  // namespace

Searcher::Searcher(Detectors detectors, SearchOptions options)
    : detectors_(std::move(detectors)),
      options_(std::move(options)),
      schedule_(options_.period, refreshPeriodOf(detectors_)),
      changes_(leastChangeOf(detectors_)) {
  if (options_.maxSize != 0 && options_.maxSize < options_.minSize) {
    throw Error(Error::Kind::Setting,
                "max-size (" + std::to_string(options_.maxSize) + ") is below min-size (" +
                    std::to_string(options_.minSize) + "); raise it, or set it to 0 for no limit");
  }
}

void Searcher::restart() {
  schedule_.restart();
  latest_.clear();
  for (const auto& detector : detectors_)
    detector->forget();
}

SearchCounts Searcher::search(const FrameContext& frame, const background::Motion* motion,
                              Scene& scene) {
  if (mapping_ != frame.picture.mapping())
    layOut(frame.picture.mapping());
  scene.cut = scene.cut || (motion && motion->cut);
  scene.gradual = scene.gradual || (motion && motion->gradual);
  if (scene.cut)
    restart();
  changes_.record(motion, frame.picture.size());
  // Thinning out a search that is not spread would pass over what shows only briefly.
  const bool inFull = options_.thorough && !spreads() && frame.pace == Pace::Late;
  const FrameBudget budget = schedule_.next(frame.elapsed, inFull ? Pace::OnTime : frame.pace);

  SearchCounts counts;
  for (const ScanPlan& plan : plans_)
    counts.windowsPossible += plan.windowsPossible();
  if (frame.pace == Pace::VeryLate) {
    skip(frame.elapsed, scene);
    return counts;
  }

  const Duration elapsed = std::exchange(sinceLatest_, {}) + frame.elapsed;
  latest_.clear();
  const std::vector<Regions> changed = changedNow();
  const background::Motion* changes =
      budget.unseenFrames ? changes_.changesIn(*budget.unseenFrames) : nullptr;
  for (size_t i = 0; i < detectors_.size(); ++i) {
    Findings found = detectors_[i]->detect({{frame.picture, elapsed, frame.pace, frame.workers},
                                            plans_[i].plan(budget, changes),
                                            changed[i],
                                            schedule_.period(),
                                            scene});
    counts.windowsEvaluated += found.windowsEvaluated;
    if (!plans_[i].empty())
      completeCoverage(budget, detectors_[i]->leastSize(), found.coverage);
    scene.coverage.merge(found.coverage);
    for (Object& object : found.objects) {
      if (!area_.contains(object.box.center()))
        continue;
      if (!plans_[i].empty())
        latest_.emplace_back(object).parent = -1;
      scene.objects.push_back(std::move(object));
    }
  }
  return counts;
}

/// For each detector, what changed in this frame, if the search is thorough.
std::vector<Searcher::Regions> Searcher::changedNow() {
  std::vector<Regions> changed(plans_.size());
  if (!options_.thorough)
    return changed;
  FrameBudget all;
  all.due.length = ScanSlice::kCycle;
  const background::Motion* changes = changes_.changesIn(1);
  for (size_t i = 0; i < plans_.size(); ++i)
    std::ranges::copy(plans_[i].plan(all, changes), std::back_inserter(changed[i]));
  return changed;
}

void Searcher::layOut(const Mapping& mapping) {
  const Size picture = mapping.pictureSize();
  mapping_.reset();
  area_ = options_.area.in(mapping);
  sizes_ = options_.sizesIn(picture);
  plans_.clear();
  for (const auto& detector : detectors_)
    plans_.emplace_back(detector->layOut(picture, sizes_), area_);
  mapping_ = mapping;
  restart();
}

void Searcher::skip(Duration elapsed, Scene& scene) {
  if ((sinceLatest_ += elapsed) > kLongestCarry)
    latest_.clear();
  for (Object& object : latest_) {
    object.origin = ObjectOrigin::Tracked;
    object.landmarks.reset();
    scene.objects.push_back(object);
  }
  for (const auto& detector : detectors_) {
    for (std::string& label : detector->labels())
      scene.coverage.merge({.label = std::move(label)});
  }
}

/// Adds what only the search knows to a detector's coverage.
void Searcher::completeCoverage(const FrameBudget& budget, int leastSize,
                                Coverage& coverage) const {
  std::vector<BoxF> allowed;
  std::ranges::transform(area_.pieces(), std::back_inserter(allowed), toFloat);
  for (LabelCoverage& own : coverage.labels) {
    own.lag = own.lag && budget.lag ? std::optional(*own.lag + *budget.lag) : std::nullopt;
    own.areas = own.lag == Duration::zero() ? allowed : commonAreas(own.areas, allowed);
    if (own.minSize == 0)
      own.minSize = float(std::max(sizes_.least, leastSize));
    own.period = schedule_.period();
  }
}

}  // namespace spot::search
