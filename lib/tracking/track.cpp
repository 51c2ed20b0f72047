// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/track.h"

#include <utility>

#include "base/ramp.h"
#include "tracking/bounds.h"

namespace spot::tracking {
namespace {

using namespace std::chrono_literals;

constexpr float kInPlainView = 0.7F;
/// How much of a filter's word is taken while another target is in its box.
constexpr float kTrustWhenOccluded = 0.7F;
/// A filter that overlaps its detected target by less has drifted off it, and starts again.
constexpr double kLeastFilterIou = 0.6;

/// How much better a detection must fit the motion alone before the filter is taken to have
/// slipped.
constexpr float kSlipPenalty = 0.5F;

constexpr double kLeastCoastingSeconds = 0.21;
constexpr double kMostCoastingSeconds = 2;
/// Coasting time runs out this much faster when the filter cannot vouch for the target.
constexpr double kCostWhenOccluded = 1.5;
constexpr double kCostOutOfView = 4;
/// Detections this close in time count for no more than those of neighbouring frames.
constexpr double kPeriodsOfOneRun = 2;
constexpr float kEvidenceKeptAtMiss = 0.7F;
/// A lost track has been real before, so it is confirmed again on less.
constexpr float kEvidenceWhenLost = 0.5F;

constexpr double kUnseenClearSeconds = 0.3;
/// Another track explains why the target cannot be seen, so it is expected for longer.
constexpr double kUnseenOccludedSeconds = 0.8;
/// A target in the clear that neither the detector nor the filter sees is gone at once.
constexpr float kGoneProbability = 0.15F;
/// Bounds the life of a track where no detector searches again.
constexpr Duration kLongestWithoutHit = 10s;
/// After this long even a box that was only carried over says more than the filter does.
constexpr Duration kLongestWithoutFix = 2s;
/// With less of its box in the picture a target has left.
constexpr double kLeftShare = 0.5;
/// A target is leaving if this much more of its box will soon be outside.
constexpr double kLeavingShare = 0.1;
constexpr Duration kSoon = 300ms;

/// A filter rests for this long at most, while its target moves by this share of its size and was
/// placed this recently.
constexpr Duration kLongestRest = 90ms;
constexpr float kLongestStrideAtRest = 0.04F;
constexpr Duration kRecentFix = 400ms;

constexpr double kAppearanceSeconds = 1.5;

bool isLeaving(Trajectory trajectory, Size picture) {
  const double inside = shareInside(trajectory.box(), picture);
  trajectory.predict(kSoon);
  return shareInside(trajectory.box(), picture) < inside - kLeavingShare;
}

/// 0 for a filter's confidence when its target is gone, and 1 when it is in plain view.
float visibility(float confidence) {
  return ramp(confidence, TargetFilter::kOutOfSight, kInPlainView);
}

/// `box` moved and scaled as `from` would have to be to become `to`.
BoxF carried(const BoxF& box, const BoxF& from, const BoxF& to) {
  return boxAround({box.center().x + to.center().x - from.center().x,
                    box.center().y + to.center().y - from.center().y},
                   box.width * to.width / from.width, box.height * to.height / from.height);
}

}  // namespace

float spacedOut(float weight, Duration interval) {
  const double periods = inNominalFrames(interval);
  return weight * float(std::sqrt(std::max(periods / kPeriodsOfOneRun, 1.0)));
}

Track::Track(const Object& first, float weight, Source source, std::unique_ptr<TargetFilter> filter)
    : id_(first.id),
      label_(first.label),
      person_(first.person),
      name_(first.name),
      source_(source),
      trajectory_(first.box, source == Source::User),
      deadReckoning_(trajectory_),
      filter_(std::move(filter)),
      origin_(first.origin),
      detectorConfidence_(first.confidence),
      coastingTime_(kLeastCoastingSeconds) {
  weigh(first, weight);
}

Object Track::object() const {
  Object object{box(), label_, confidence(), id_, -1, state_, origin_};
  object.person = person_;
  object.name = name_;
  return object;
}

float Track::confidence() const {
  if (givenByUser())
    return filterConfidence_;
  if (sinceHit_ == 0s)
    return detectorConfidence_;
  if (state_ == ObjectState::Lost)
    return 0;
  const float missedSeconds = misses_ > 0 ? float(inSeconds(sinceHit_)) : 0;
  return detectorConfidence_ * std::min(filterConfidence_ / kInPlainView, 1.F) /
         (1 + missedSeconds);
}

float Track::negativeLogLikelihood(const BoxF& detection) const {
  return std::min(trajectory_.negativeLogLikelihood(detection),
                  deadReckoning_.negativeLogLikelihood(detection) + kSlipPenalty);
}

void Track::predict(Duration elapsed) {
  trajectory_.predict(elapsed);
  deadReckoning_.predict(elapsed);
  elapsed_ = elapsed;
  sinceStep_ += elapsed;
  sinceHit_ += elapsed;
  sinceSearch_ += elapsed;
  searchLag_ += elapsed;
  transitionLeft_ -= std::min(elapsed, transitionLeft_);
  sinceFix_ += elapsed;
  measurement_.reset();
  resting_ = false;
  origin_ = ObjectOrigin::Tracked;
}

/// A slow target in plain view, which a detector keeps placing, need not be measured on each frame.
bool Track::predictable() const {
  const float moved = std::hypot(box().center().x - steppedAt_.center().x,
                                 box().center().y - steppedAt_.center().y);
  const bool velocityKnown = appearanceSeconds_ >= inSeconds(kRecentFix);
  return velocityKnown && state_ == ObjectState::Confirmed && occlusion_ == Occlusion::Clear &&
         misses_ == 0 && filterConfidence_ >= kInPlainView && sinceFix_ < kRecentFix &&
         sinceStep_ < kLongestRest && moved < kLongestStrideAtRest * box().shorterSide();
}

void Track::step(const Picture& picture) {
  if (!filterStarted_)
    return;
  resting_ = predictable();
  if (resting_) {
    measurement_ = {box(), filterConfidence_};
    return;
  }
  filter_->step(picture, sinceStep_);
  filterConfidence_ = filter_->confidence();
  measurement_ = {carried(filter_->box(), trajectory_.expectedFilterBox(), box()),
                  filterConfidence_};
}

void Track::follow(Occlusion occlusion) {
  occlusion_ = occlusion;
  const float trust = visibility(filterConfidence_);
  owed_ +=
      inSeconds(elapsed_) *
      (occlusion == Occlusion::Clear ? std::lerp(kCostOutOfView, 1.0, trust) : kCostWhenOccluded);
  if (!measurement_ || resting_)
    return;

  const bool seen = occlusion != Occlusion::Full && trust > 0;
  unseenFor_ = seen ? 0s : unseenFor_ + sinceStep_;
  if (givenByUser() && occlusion != Occlusion::Full) {
    // Nothing else can find this target again, so its filter is left to search as it sees fit.
    trajectory_.observeFilter(filter_->box(), 1, sinceStep_);
  } else if (seen) {
    trajectory_.observeFilter(filter_->box(),
                              occlusion == Occlusion::Clear ? trust : trust * kTrustWhenOccluded,
                              sinceStep_);
  } else {
    filter_->correct(trajectory_.expectedFilterBox(), 1);
  }
}

void Track::weigh(const Object& detection, float weight) {
  if (detection.state != ObjectState::Confirmed)
    return;
  calibrated_ = detection.weight == 0;
  evidence_ += spacedOut(weight, sinceSearch_);
  if (evidence_ >= 1)
    state_ = ObjectState::Confirmed;
}

void Track::fix(const Object& detection) {
  if (negativeLogLikelihood(detection.box) < trajectory_.negativeLogLikelihood(detection.box)) {
    trajectory_ = deadReckoning_;
    filterStarted_ = false;
  }
  trajectory_.observeDetection(detection.box, detection.confidence, detection.boxError);
  deadReckoning_ = trajectory_;
  sinceFix_ = 0s;
}

void Track::hit(const Object& detection, float weight) {
  if (givenByUser())
    return;
  person_ = detection.person;
  name_ = detection.name;
  // A box that a detector only carried over vouches for the target, but may be a few frames old.
  const bool fresh = detection.origin != ObjectOrigin::Tracked;
  if (fresh || sinceFix_ > kLongestWithoutFix)
    fix(detection);
  if (fresh) {
    detectorConfidence_ = std::lerp(detectorConfidence_, detection.confidence, 0.3F);
    origin_ = detection.origin;
    weigh(detection, weight);
  }
  coastingTime_ = std::min(coastingTime_ + weight * inSeconds(sinceSearch_), kMostCoastingSeconds);
  if (weight >= 0)
    coastingTime_ = std::max(coastingTime_, kLeastCoastingSeconds);
  owed_ = 0;
  misses_ = 0;
  sinceHit_ = sinceSearch_ = searchLag_ = unseenFor_ = lostFor_ = 0s;
}

void Track::miss(Duration lag) {
  searchLag_ = lag;
  ++misses_;
  coastingTime_ -= std::exchange(owed_, 0);
  sinceSearch_ = 0s;
  if (state_ == ObjectState::Tentative)
    evidence_ *= kEvidenceKeptAtMiss;
}

bool Track::outOfSight(Size picture) const {
  // Only detections that speak against the target leave it no coasting time.
  if (sinceHit_ == 0s)
    return coastingTime_ < 0 && state_ == ObjectState::Confirmed;
  const bool clear = occlusion_ == Occlusion::Clear;
  // However rarely the detector searches, one miss does not lose a target that is in the clear.
  const bool missed = misses_ > (clear ? 1 : 0);
  if (misses_ > 0 && calibrated_ && clear && confidence() < kGoneProbability)
    return true;
  return (missed && coastingTime_ < 0) || shareInside(box(), picture) < kLeftShare ||
         ((missed || unseenFor_ > 0s) && isLeaving(trajectory_, picture)) ||
         inSeconds(unseenFor_) > (clear ? kUnseenClearSeconds : kUnseenOccludedSeconds) ||
         sinceHit_ > kLongestWithoutHit;
}

bool Track::enterTransition() {
  transitionLeft_ = kLongestMix;
  return givenByUser();
}

bool Track::review(Size picture, Duration memory) {
  if (givenByUser()) {
    trajectory_.keepInside(picture);
    return transitionLeft_ == 0s || filterConfidence_ >= TargetFilter::kOutOfSight;
  }
  if (state_ == ObjectState::Lost) {
    lostFor_ += elapsed_;
    return lostFor_ <= memory && shareInside(box(), picture) > 0;
  }
  if (!outOfSight(picture))
    return true;
  if (state_ == ObjectState::Tentative)
    return false;
  state_ = ObjectState::Lost;
  person_ = PersonId::None;
  name_.clear();
  evidence_ = kEvidenceWhenLost;
  filterStarted_ = false;
  return true;
}

void Track::learn(const Picture& picture) {
  if (filterStarted_ && resting_)
    return;
  steppedAt_ = box();
  if (state_ != ObjectState::Lost) {
    teachFilter(picture);
    teachAppearance(picture);
  }
  sinceStep_ = 0s;
}

void Track::teachFilter(const Picture& picture) {
  const bool hidden = occlusion_ == Occlusion::Full;
  const bool inView = filterConfidence_ > TargetFilter::kOutOfSight;
  if (!filterStarted_ || (origin_ != ObjectOrigin::Tracked && !hidden &&
                          (!inView || iou(filter_->box(), box()) < kLeastFilterIou))) {
    filter_->start(picture, box());
    trajectory_.forgetDrift();
    filterStarted_ = true;
    filterConfidence_ = 1;
  } else if (givenByUser() ? !hidden && transitionLeft_ == 0s
                           : inView && occlusion_ == Occlusion::Clear) {
    filter_->learn(picture, sinceStep_);
  }
}

void Track::teachAppearance(const Picture& picture) {
  if (givenByUser())
    return;
  if (!appearance_) {
    appearance_.emplace(picture, box());
    appearanceSeconds_ = inSeconds(kNominalFramePeriod);
  } else if (occlusion_ == Occlusion::Clear && filterConfidence_ >= kInPlainView) {
    const double seconds = inSeconds(sinceStep_);
    appearanceSeconds_ = std::min(appearanceSeconds_ + seconds, kAppearanceSeconds);
    appearance_->blend({picture, box()}, float(std::min(seconds / appearanceSeconds_, 1.0)));
  }
}

void Track::moveTo(const BoxF& box, bool turned) {
  if (turned)
    trajectory_ = Trajectory(box, givenByUser());
  else
    trajectory_.rescaleTo(box);
  deadReckoning_ = trajectory_;
  filterStarted_ = false;
}

void Track::sampleParticles(int most, std::vector<PointF>& centers) const {
  if (filterStarted_)
    filter_->sampleParticles(most, centers);
}

}  // namespace spot::tracking
