// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scene/labels.h"
#include "scene/selection.h"
#include "search/verification_interval.h"

namespace spot::network_detector {
namespace {

using namespace std::chrono_literals;

/// Far above what a crowd needs.
constexpr size_t kMostCandidates = 4096;
/// Boxes that overlap by more show one object. Bodies in sight may overlap further than faces do.
constexpr double kSameObject = 0.3;
constexpr double kSameBody = 0.5;

/// Between the patches of an object that moves by less than kLongestStride of its width meanwhile.
constexpr Duration kPatchInterval = 120ms;
constexpr float kLongestStride = 0.15F;
/// Where no pass comes by, an object gets a crop of its own: this often if it is in sight, and if
/// not.
constexpr Duration kCropInterval = 1s;
constexpr Duration kRetryInterval = 350ms;
/// A tracker needs a second view of a newcomer, and may mix up two that meet. Their crops do not
/// wait for a slow search.
constexpr Duration kUrgentInterval = 140ms;

// Of a thorough search.
/// A pass that scores an object higher by this much has a better box for it than its patches had.
constexpr float kClearlyBetter = 0.1F;
/// An object whose box overlaps its last by less is placed again at once, or its mask would lag.
constexpr double kUnmoved = 0.55;
/// What is added to a score for e times the area, and for being turned as most are.
constexpr float kBonusForArea = 0.15F;
constexpr float kBonusForCommonTurn = 0.04F;
/// What a pass scores this far above the least is reported, whatever the patches say.
constexpr float kStandsAlone = 0.08F;
/// A shot may be a photograph, whose faces get no other chance, until it has changed for this long.
constexpr Duration kShortShot = 500ms;

bool meetsAnother(const Candidate& one, std::span<const Candidate> all) {
  const BoxF& box = one.object.box;
  return std::ranges::any_of(all, [&](const Candidate& other) {
    return &other != &one && !intersection(box.grown(box.width / 2, 0), other.object.box).empty();
  });
}

}  // namespace

void Candidates::age(Duration elapsed, bool changed) {
  if (!shotAge_)
    shotAge_ = 0s;
  else if (changed)
    *shotAge_ += elapsed;
  for (Candidate& candidate : all_) {
    candidate.sinceSeen += elapsed;
    candidate.untilDue -= elapsed;
    if (!candidate.seen)
      candidate.patience -= elapsed;
  }
}

void Candidates::clear() {
  all_.clear();
  shotAge_.reset();
  commonTurn_ = {};
}

float Candidates::leastScore() const {
  return thorough_ && shotAge_ < kShortShot ? traits_.faintest : traits_.faint;
}

void Candidates::missIn(const BoxF& window) {
  for (Candidate& candidate : all_) {
    if (candidate.sinceSeen > 0s && window.contains(candidate.object.box.center())) {
      candidate.seen = false;
      candidate.untilDue = kRetryInterval;
    }
  }
}

void Candidates::offer(std::vector<Candidate> found) {
  const size_t known = all_.size();
  for (Candidate& fresh : found) {
    Candidate* same = likeliest(fresh.object, known);
    // The tracker pairs only equal labels.
    if (same)
      fresh.object.label = same->object.label;
    if (!traits_.verifiesUpClose) {
      // One that is cut off is only a reason to look there again.
      fresh.seen = !fresh.cutOff;
      fresh.untilDue = fresh.seen ? kCropInterval : kRetryInterval;
      if (fresh.seen && fresh.object.confidence >= traits_.likely &&
          (!same || meetsAnother(fresh, found)))
        fresh.untilDue = kUrgentInterval;
    } else if (same) {
      if (!isNews(fresh, *same))
        continue;
      if (same->seen && same->sinceSeen > 0s)
        same->untilDue = 0s;
    }
    all_.push_back(fresh);
  }
}

/// The one of the first `count` candidates that is likeliest to be `object`.
Candidate* Candidates::likeliest(const Object& object, size_t count) {
  Candidate* best = nullptr;
  double most = kSameObject;
  for (Candidate& candidate : std::span(all_).first(count)) {
    const double common = iou(candidate.object.box, object.box);
    if (common > most && confusable(candidate.object.label, object.label)) {
      most = common;
      best = &candidate;
    }
  }
  return best;
}

/// Whether what a pass found is worth patches, though an object is known in much the same place.
bool Candidates::isNews(const Candidate& fresh, const Candidate& known) const {
  // Each frame's pass would bring up the same faint pattern.
  if (thorough_ && fresh.object.confidence < traits_.likely && known.sinceSeen > 0s)
    return false;
  if (!known.seen)
    return true;
  if (fresh.turn != known.turn)
    return rankingScore(fresh) > rankingScore(known);
  return thorough_ &&
         (rankingScore(fresh) > rankingScore(known) + kClearlyBetter ||
          (known.sinceSeen > 0s && iou(fresh.object.box, known.object.box) < kUnmoved));
}

void Candidates::take(Candidate& candidate, std::optional<Object> found, Pace pace) const {
  const bool isNew = candidate.sinceSeen == 0s;
  // A face that is blurred or half hidden may show best among its surroundings.
  if (isNew && thorough_ && !candidate.cutOff &&
      candidate.object.confidence >= leastScore() + kStandsAlone &&
      (!found || found->confidence < candidate.object.confidence)) {
    const float score = found ? found->confidence : leastScore();
    found.emplace(candidate.object).confidence = score;
  }
  // While nothing changes, its patches know no better than they did.
  if (!found && thorough_ && candidate.seen && shotAge_ == 0s &&
      candidate.object.confidence < traits_.likely)
    found = candidate.object;
  candidate.seen = found.has_value();
  candidate.untilDue = kPatchInterval;
  if (!found) {
    if (isNew)
      candidate.patience = thorough_ ? kPatchInterval : 0s;
    return;
  }
  // Two views err less than one.
  found->confidence = std::midpoint(candidate.object.confidence, found->confidence);
  if (pace != Pace::OnTime || found->confidence < traits_.likely)
    candidate.untilDue = 2 * kPatchInterval;
  else if (isNew)
    candidate.untilDue = 1ns;
  else
    candidate.untilDue = search::verificationInterval(
        kPatchInterval, kLongestStride, candidate.object.box, found->box, candidate.sinceSeen);
  // The patch may have cut off an object that was not where it was expected.
  const bool misplaced = thorough_ && iou(candidate.object.box, found->box) < kUnmoved;
  candidate = {std::move(*found), candidate.turn, true,
               misplaced ? 0s : std::max(candidate.untilDue, 1ns)};
}

/// Shown a face the wrong way up, the network may be as sure of a part of it.
float Candidates::rankingScore(const Candidate& candidate) const {
  const float score = candidate.object.confidence;
  if (!thorough_)
    return score;
  return score + kBonusForArea * float(std::log(candidate.object.box.area())) +
         (candidate.turn == commonTurn_ ? kBonusForCommonTurn : 0);
}

/// Of two candidates for one object, the fresher and then the better stays. A thorough search has
/// just verified both.
void Candidates::dropRepeats() {
  std::erase_if(all_, [](const Candidate& candidate) { return candidate.patience <= 0s; });
  std::ranges::stable_sort(all_, std::greater(), [&](const Candidate& candidate) {
    return std::tuple(candidate.seen, thorough_ ? Duration{} : -candidate.sinceSeen,
                      rankingScore(candidate));
  });
  std::vector<Candidate> kept;
  for (Candidate& candidate : all_) {
    const double most = candidate.seen && !traits_.verifiesUpClose ? kSameBody : kSameObject;
    if (std::ranges::none_of(kept, [&](const Candidate& better) {
          const bool part = better.turn != candidate.turn &&
                            better.object.box.contains(candidate.object.box.center());
          return (part || iou(better.object.box, candidate.object.box) > most) &&
                 confusable(better.object.label, candidate.object.label);
        }))
      kept.push_back(std::move(candidate));
  }
  all_ = std::move(kept);
}

bool Candidates::keepWithinLimit() {
  if (all_.size() <= kMostCandidates)
    return true;
  all_.resize(kMostCandidates);
  return false;
}

bool Candidates::updateCommonTurn() {
  dropRepeats();
  const Orientation common = std::ranges::max(kRotations, {}, [&](Orientation turn) {
    return std::ranges::count_if(all_, [&](const Candidate& candidate) {
      return candidate.seen && candidate.turn == turn &&
             candidate.object.confidence >= traits_.sure;
    });
  });
  if (common == kRotations[0] || common == commonTurn_)
    return false;
  commonTurn_ = common;
  return true;
}

}  // namespace spot::network_detector
