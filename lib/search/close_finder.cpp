// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/close_finder.h"

#include <algorithm>
#include <cmath>

#include "search/detection.h"
#include "search/lenient.h"

namespace spot::search {
namespace {

using namespace std::chrono_literals;

/// Hits that overlap by more are one proposal.
constexpr double kSameProposal = 0.45;
/// A newcomer that overlaps a watch by more is a better look at it, or nothing new.
constexpr double kSameWatch = 0.3;
/// Limits to a frame's work, far above what a crowd needs.
constexpr size_t kMostProposals = 1024;
constexpr size_t kMostWatches = 256;

/// A place with worse odds is not screened again for a while, unless kInsistentHits point at it.
constexpr float kHopeless = -3.F;
constexpr Duration kDismissalLife = 500ms;
constexpr float kSamePlace = 0.6F;
constexpr float kInsistentHits = 3;

/// An object is kept this far past the limits of size, lest it flicker at one.
constexpr float kSizeSlack = 1.4F;

/// A face is seldom seen on the hair or before the chest of a larger one, and shirts are full of
/// patterns that pass for faces.
constexpr float kOddsOnABody = -2.5F;

bool onBodyOf(const BoxF& face, const BoxF& other) {
  const BoxF head = face.grown(0.3F * face.width, 0.3F * face.height);
  const BoxF chest{face.x - 0.7F * face.width, face.bottom(), 2.4F * face.width, 3 * face.height};
  return (other.width < 0.8F * face.width && chest.contains(other.center())) ||
         (iou(face, other) < 0.5 && intersection(head, other).area() > 0.6 * other.area());
}

/// A sure object accounts for hits on its parts too. A doubtful one may be a part itself.
bool explains(const Watch& watch, const BoxF& hit) {
  constexpr float kSureBelief = 2;
  if (!watch.seen())
    return false;
  const BoxF known = watch.expected().box;
  if (watch.confirmed() && watch.belief() > kSureBelief)
    return sameObject(known, hit) && hit.width < 1.6F * known.width;
  return iou(known, hit) > kSamePlace;
}

}  // namespace

std::vector<cascade::ScanJob> CloseFinder::jobs() const {
  std::vector<cascade::ScanJob> jobs;
  for (const View& view : kind_.views) {
    if (view.opinion)
      continue;
    for (const cascade::Level& level : pyramid_.levels(view.cascade, view.framing.size))
      jobs.push_back(lenientScanJob(view.cascade, level));
  }
  return jobs;
}

void CloseFinder::prepare(const Picture& picture, SweepPlan& plan) const {
  const float flatness = flatnessOf(picture);
  for (const View& view : kind_.views)
    plan.setLeastDeviation(view.cascade, flatness);
}

void CloseFinder::conclude(const Moment& moment, std::span<const cascade::ScanJob> jobs,
                           std::span<const cascade::Hit> hits, Scene& scene) {
  followKnown(moment, scene);

  std::vector<Pose> proposed;
  propose(jobs, hits, {}, proposed);
  admit(moment, proposed);
  for (const Tilt tilt : overview_.due(moment)) {
    const std::vector<cascade::Hit> closeUps = overview_.scan(moment, tilt);
    proposed.clear();
    propose(overview_.jobs(), closeUps, tilt, proposed);
    admit(moment, proposed);
  }
  dropSpent();

  for (const Watch& watch : watches_) {
    if (std::optional<Object> object = watch.object()) {
      object->box = intersection(object->box, BoxF::of(pyramid_.picture));
      object->label = kind_.label;
      scene.objects.push_back(std::move(*object));
    }
  }
}

void CloseFinder::forget() {
  watches_.clear();
  dismissals_.clear();
  overview_.restart();
}

std::vector<Verdict> CloseFinder::judge(const Moment& moment, std::vector<Pose> poses,
                                        Verdict (Judge::*how)(const Picture&, const Pose&)) {
  judges_.resize(moment.workers.count());
  std::vector<Verdict> verdicts(poses.size());
  moment.workers.forEach(int(poses.size()), [&](int index, int worker) {
    if (!judges_[worker])
      judges_[worker] = std::make_unique<Judge>(kind_);
    poses[index].bias = biasAt(poses[index].box);
    verdicts[index] = (*judges_[worker].*how)(moment.picture, poses[index]);
  });
  return verdicts;
}

float CloseFinder::biasAt(const BoxF& box) const {
  const bool onABody =
      kind_.isFace() && std::ranges::any_of(watches_, [&](const Watch& watch) {
        return watch.confirmed() && watch.seen() && onBodyOf(watch.expected().box, box);
      });
  return onABody ? kOddsOnABody : 0;
}

void CloseFinder::followKnown(const Moment& moment, Scene& scene) {
  std::erase_if(dismissals_, [&](Dismissal& old) { return (old.left -= moment.elapsed) <= 0s; });
  std::vector<Watch*> due;
  std::vector<Pose> expected;
  for (Watch& watch : watches_) {
    watch.pass(moment.elapsed);
    if (watch.dueForLook(moment.pace)) {
      due.push_back(&watch);
      const BoxF box = expected.emplace_back(watch.expected()).box;
      scene.searched.push_back(box.grown(0.4F * box.width, 0.4F * box.height));
    }
  }
  const std::vector<Verdict> verdicts = judge(moment, expected, &Judge::follow);
  for (size_t i = 0; i < due.size(); ++i)
    due[i]->take(verdicts[i]);
}

/// Appends the places that the hits point at and that are not accounted for.
void CloseFinder::propose(std::span<const cascade::ScanJob> jobs,
                          std::span<const cascade::Hit> hits, Tilt tilt,
                          std::vector<Pose>& poses) const {
  struct Cluster {
    Votes votes;
    const View* view = nullptr;
  };
  std::vector<Cluster> clusters;
  for (const cascade::Hit& hit : hits) {
    const View* view = kind_.viewOf(jobs[hit.job].cascade);
    if (!view)
      continue;
    const BoxF box = view->objectIn(toFloat(hit.box), kind_.window());
    if (std::ranges::any_of(watches_, [&](const Watch& watch) { return explains(watch, box); }))
      continue;
    const auto same = std::ranges::find_if(clusters, [&](const Cluster& cluster) {
      return iou(cluster.votes.box, box) > kSameProposal;
    });
    if (same != clusters.end())
      same->votes += {1, box};
    else if (clusters.size() < kMostProposals)
      clusters.push_back({{1, box}, view});
  }

  for (const Cluster& cluster : clusters) {
    const auto repeats = [&](const Dismissal& old) {
      return iou(old.box, cluster.votes.box) > kSamePlace;
    };
    if (cluster.votes.count >= kInsistentHits || std::ranges::none_of(dismissals_, repeats))
      poses.push_back({cluster.votes.box, tilt, cluster.view});
  }
}

void CloseFinder::admit(const Moment& moment, const std::vector<Pose>& proposed) {
  std::vector<Verdict> verdicts = judge(moment, proposed, &Judge::screen);
  for (size_t i = 0; i < proposed.size(); ++i) {
    if (verdicts[i].odds < kHopeless)
      dismissals_.push_back({proposed[i].box, kDismissalLife});
  }
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::odds);
  for (Verdict& verdict : verdicts) {
    // The faces just admitted have bodies too.
    verdict.odds += biasAt(verdict.pose.box) - verdict.pose.bias;
    if (!Watch::worthStarting(verdict))
      continue;
    const auto known = std::ranges::find_if(watches_, [&](const Watch& watch) {
      return iou(watch.expected().box, verdict.pose.box) > kSameWatch;
    });
    if (known == watches_.end() && watches_.size() < kMostWatches)
      watches_.emplace_back(verdict);
    else if (known != watches_.end() && (!known->seen() || verdict.odds > known->belief() + 1))
      known->take(verdict);
  }
}

/// Of two watches on one object the better one stays.
void CloseFinder::dropSpent() {
  std::ranges::stable_sort(watches_, std::greater(), [](const Watch& watch) {
    return std::tuple(watch.seen(), watch.confirmed(), watch.belief());
  });
  std::vector<Watch> kept;
  for (const Watch& watch : watches_) {
    const BoxF box = watch.expected().box;
    const auto same = std::ranges::find_if(
        kept, [&](const Watch& better) { return sameObject(better.expected().box, box); });
    const bool fits = std::min(box.width, box.height) * kSizeSlack >= float(pyramid_.minSize) &&
                      std::max(box.width, box.height) <= kSizeSlack * float(pyramid_.maxSize) &&
                      BoxF::of(pyramid_.picture).contains(box.center());
    if (same != kept.end())
      same->absorb(watch);
    else if (fits && !watch.spent())
      kept.push_back(watch);
  }
  watches_ = std::move(kept);
}

}  // namespace spot::search
