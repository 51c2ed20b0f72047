// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/searcher.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/error.h"
#include "search/close_finder.h"
#include "search/exact_finder.h"

namespace spot::search {
namespace {

/// Boxes are carried over frames too late to look at for no longer than this.
constexpr Duration kLongestCarry = std::chrono::seconds(1);
/// Parts are looked for in the first so many parents of a frame.
constexpr int kMostParents = 256;

std::vector<Box> inPicture(const std::vector<BoxF>& boxes, const Mapping& mapping) {
  std::vector<Box> mapped;
  mapped.reserve(boxes.size());
  for (const BoxF& box : boxes)
    mapped.push_back(covering(mapping.toPicture(box)));
  return mapped;
}

std::vector<BoxF> commonAreas(const std::vector<BoxF>& some, const std::vector<BoxF>& others) {
  std::vector<BoxF> common;
  for (const BoxF& one : some) {
    for (const BoxF& other : others) {
      if (const BoxF both = intersection(one, other); !both.empty())
        common.push_back(both);
    }
  }
  return common;
}

}  // namespace

Searcher::Searcher(std::vector<Kind> kinds, SearchOptions options)
    : kinds_(std::move(kinds)), options_(std::move(options)), schedule_(options_.period) {
  if (options_.maxSize != 0 && options_.maxSize < options_.minSize) {
    throw Error(Error::Kind::Setting,
                "max-size (" + std::to_string(options_.maxSize) + ") is below min-size (" +
                    std::to_string(options_.minSize) + "); raise it, or set it to 0 for no limit");
  }
  if (std::max(options_.include.size(), options_.exclude.size()) > SearchArea::kMostBoxes) {
    throw Error(Error::Kind::Setting, "include and exclude take at most " +
                                          std::to_string(SearchArea::kMostBoxes) +
                                          " boxes each; use fewer, larger ones");
  }
}

void Searcher::restart() {
  schedule_.restart();
  latest_.clear();
  for (const auto& finder : finders_)
    finder->forget();
}

SearchCounts Searcher::search(const Moment& moment, const background::Motion* motion,
                              Scene& scene) {
  const Mapping& mapping = moment.picture.mapping();
  if (mapping_ != mapping)
    layOut(mapping);
  scene.cut = scene.cut || (motion && motion->cut);
  if (scene.cut)
    restart();
  changes_.record(motion, moment.picture.size());
  const Turn turn = schedule_.next(moment.elapsed, moment.pace);

  SearchCounts counts{plan_->windowsPossible()};
  Scene own;
  if (moment.pace != Pace::VeryLate) {
    own = job({moment.picture, sinceLatest_ + moment.elapsed, moment.pace, moment.workers}, turn,
              counts);
    latest_ = own.objects;
    sinceLatest_ = {};
  } else if ((sinceLatest_ += moment.elapsed) <= kLongestCarry) {
    own.objects = latest_;
    for (Object& object : own.objects)
      object.origin = ObjectOrigin::Tracked;
  }
  own.searchLag = turn.lag;

  std::ranges::move(own.objects, std::back_inserter(scene.objects));
  if (moment.pace != Pace::VeryLate)
    addParts(moment, scene);
  if (!finders_.empty())
    addCoverage(own, scene);
  return counts;
}

void Searcher::layOut(const Mapping& mapping) {
  const Size picture = mapping.pictureSize();
  const auto scaled = [&](int size) {
    const double shorter = std::min(picture.width, picture.height);
    const double side = options_.sizeReference > 0 ? size * shorter / options_.sizeReference : size;
    return int(std::ceil(std::min<double>(side, kLongestSide)));
  };
  const Pyramid pyramid{picture, options_.scaleFactor, scaled(options_.minSize),
                        options_.maxSize > 0 ? scaled(options_.maxSize) : kLongestSide};

  finders_.clear();
  std::vector<cascade::ScanJob> jobs;
  for (const Kind& kind : kinds_) {
    if (!kind.parent.empty())
      continue;
    if (options_.closeLook)
      finders_.push_back(std::make_unique<CloseFinder>(kind, pyramid));
    else
      finders_.push_back(std::make_unique<ExactFinder>(kind, pyramid, options_.minNeighbors));
    std::ranges::move(finders_.back()->jobs(), std::back_inserter(jobs));
  }
  area_ = SearchArea(picture, inPicture(options_.include, mapping),
                     inPicture(options_.exclude, mapping));
  plan_.emplace(std::move(jobs), area_);
  mapping_ = mapping;
  restart();
}

Scene Searcher::job(const Moment& moment, const Turn& turn, SearchCounts& counts) {
  Scene own;
  if (finders_.empty())
    return own;
  const background::Motion* changes =
      turn.unseenFrames ? changes_.changesIn(*turn.unseenFrames) : nullptr;
  plan_->plan(turn, changes);
  for (const auto& finder : finders_)
    finder->prepare(moment.picture, *plan_);
  const std::vector<cascade::Hit>& hits =
      scanner_.scan(moment.picture.luma(), plan_->jobs(), moment.workers);
  counts.windowsEvaluated = scanner_.windowsEvaluated();

  for (const auto& finder : finders_)
    finder->conclude(moment, plan_->jobs(), hits, own);
  std::erase_if(own.objects,
                [&](const Object& object) { return !area_.contains(object.box.center()); });

  std::vector<BoxF> allowed;
  std::ranges::transform(area_.pieces(), std::back_inserter(allowed), toFloat);
  own.searched = turn.due.whole() ? allowed : commonAreas(own.searched, allowed);
  return own;
}

void Searcher::addParts(const Moment& moment, Scene& scene) {
  for (const Kind& kind : kinds_) {
    if (kind.parent.empty())
      continue;
    const int candidates = int(scene.objects.size());
    for (int index = 0, parents = 0; index < candidates && parents < kMostParents; ++index) {
      const Object parent = scene.objects[index];
      if (parent.label != kind.parent || parent.state == ObjectState::Lost)
        continue;
      ++parents;
      for (Object& part : partFinder_.find(kind, moment.picture, parent.box, options_.minNeighbors,
                                           moment.workers)) {
        part.parent = index;
        part.state = parent.state;
        if (area_.contains(part.box.center()))
          scene.objects.push_back(std::move(part));
      }
    }
  }
}

/// After another detector, only what both have searched counts as searched.
void Searcher::addCoverage(const Scene& own, Scene& scene) {
  detectorUpstream_ = detectorUpstream_ || scene.searchLag;
  if (!detectorUpstream_) {
    scene.searched = own.searched;
    scene.searchLag = own.searchLag;
    return;
  }
  scene.searched = commonAreas(scene.searched, own.searched);
  scene.searchLag =
      scene.searchLag && own.searchLag ? std::max(scene.searchLag, own.searchLag) : std::nullopt;
}

}  // namespace spot::search
