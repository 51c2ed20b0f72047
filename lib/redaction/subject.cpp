// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/subject.h"

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;

/// A mask comes this long before its object is first seen, and stays this long after it is last
/// seen, so that a face that is missed for a moment does not blink.
constexpr Duration kLead = 120ms;
constexpr Duration kLinger = 360ms;
constexpr Duration kLingerInDoubt = 120ms;
/// A box that overlaps the one before by less has jumped to another object.
constexpr double kLeastIou = 0.1;

/// One detection with this confidence is believed. A weaker one must be repeated, and for a face,
/// which many patterns faintly resemble, the best of them must be likely.
constexpr float kConvincing = 0.65F;
constexpr int kRepeatsThatConvince = 4;
constexpr float kLikely = 0.5F;
/// A real object that spans this share of the picture's shorter side is never less than likely.
constexpr float kLargeShare = 0.2F;

/// The box of a small or a doubtful object is less exact. It gets the margin of one that spans this
/// share of the picture, and this many times the margin unless it is large, which would fill it.
constexpr float kLeastShareForMargin = 0.03F;
constexpr float kMarginInDoubt = 2;
/// The box of a face that is turned aside is narrow, but the head is not.
constexpr float kLeastBreadthOfHead = 0.72F;
/// A face's box ends at the chin but leaves out the hair, so this share of the margin below it goes
/// above it.
constexpr float kRaised = 1.F / 3;
/// The share of the margin that a mask may use up to keep still.
constexpr float kSlack = 0.25F;

bool isLarge(const BoxF& box, float pictureSide) {
  return box.shorterSide() > kLargeShare * pictureSide;
}

/// A tracker needs more than one detection to take a lost track up again.
bool inSight(const Object& object) {
  return object.state != ObjectState::Lost || object.origin == ObjectOrigin::Detected;
}

/// Along the nearest axis, so that it does not jitter.
PointF upOf(const Landmarks& face) {
  const float x = face[0].x + face[1].x - face[3].x - face[4].x;
  const float y = face[0].y + face[1].y - face[3].y - face[4].y;
  return std::abs(x) > 2 * std::abs(y) ? PointF{std::copysign(1.F, x), 0}
                                       : PointF{0, std::copysign(1.F, y)};
}

}  // namespace

Subject::Subject(const Scene& scene, const Sighting& first)
    : label_(lowered(scene.objects[first.index].label)),
      trail_(first.time, scene.objects[first.index].box),
      sightings_{first},
      firstSeen_(first.time),
      lastSeen_(first.time),
      unsearchedSince_(first.time),
      pictureSide_(float(scene.size.shorterSide())) {
  if (const LabelCoverage* searched = scene.coverage.find(label_))
    unsearchedSince_ -= std::max(searched->period, searched->lag.value_or(0s));
  add(scene.objects[first.index], first);
}

bool Subject::leadsTo(const Object& object, Duration before) const {
  return !inSight(object) || (lastSeen_ == before && iou(trail_.newest(), object.box) >= kLeastIou);
}

void Subject::add(const Object& object, const Sighting& sighting) {
  trail_.append(sighting.time, object.box);
  // Whoever wrote a file meant each of its boxes, and meant them to end where they do.
  imported_ = object.origin == ObjectOrigin::Imported;
  confirmed_ |= object.state != ObjectState::Tentative || imported_;
  if (!inSight(object))
    return;
  if (sighting.time > lastSeen_)
    sightings_.push_back(sighting);
  lastSeen_ = sighting.time;
  detections_ += object.origin != ObjectOrigin::Tracked;
  confidence_ = std::max(confidence_, object.confidence);
  if (object.landmarks)
    up_ = upOf(*object.landmarks);
}

void Subject::addRepeat(const Object& object) {
  if (object.origin == ObjectOrigin::Tracked && object.confidence < kConvincing)
    return;
  trail_.append(trail_.end(), object.box);
  detections_ = std::max(detections_, 1);
  confidence_ = std::max(confidence_, object.confidence);
}

void Subject::traceBack(Duration time, const BoxF& box) {
  trail_.prepend(time, box);
  firstSeen_ = time;
}

void Subject::takeOver(Subject& earlier) {
  earlier.maskedUntil_ = earlier.lastSeen_;
  maskedFrom_ = firstSeen_;
}

bool Subject::advance(Duration time) {
  while (!sightings_.empty() && sightings_.front().time < time)
    sightings_.pop_front();
  trail_.forgetBefore(time);
  // A lost track's boxes go on, and must not begin a new subject.
  return time <= std::max(trail_.end(), lastSeen_ + kLinger);
}

bool Subject::repeated() const {
  return detections_ >= kRepeatsThatConvince && (confidence_ >= kLikely || !isFace());
}

bool Subject::convincing() const {
  return confirmed_ || (detections_ > 0 && confidence_ >= kConvincing);
}

bool Subject::presentAt(Duration time, bool checkable) const {
  if (convincing()) {
    const Duration linger = imported_ ? 0s : confirmed_ ? kLinger : kLingerInDoubt;
    return time >= maskedFrom_.value_or(std::min(firstSeen_ - kLead, unsearchedSince_)) &&
           time <= maskedUntil_.value_or(lastSeen_ + linger);
  }
  const bool large = isLarge(trail_.newest(), pictureSide_);
  const bool believed =
      repeated() || (!checkable && detections_ > 0 && (confidence_ >= kLikely || !large));
  return believed && time >= firstSeen_ - kLead && time <= lastSeen_ + kLingerInDoubt;
}

Region Subject::maskAt(Duration time, const MaskOptions& options) const {
  BoxF object = trail_.steadyAt(time, kSlack * options.margin);
  if (isFace()) {
    const float breadth = kLeastBreadthOfHead * object.longerSide();
    object = boxAround(object.center(), std::max(object.width, breadth),
                       std::max(object.height, breadth));
  }
  const bool inexact = !convincing() && !isLarge(object, pictureSide_);
  const float share = options.margin * (inexact ? kMarginInDoubt : 1);
  const float least = kLeastShareForMargin * pictureSide_;
  const PointF margin{share * std::max(object.width, least),
                      share * std::max(object.height, least)};
  Region region{object.grown(margin.x, margin.y), object};
  if (options.shape == ShapeChoice::Oval || (options.shape == ShapeChoice::Auto && isFace()))
    region.shape = Shape::Oval;
  if (isFace() && region.shape == Shape::Oval) {
    region.area.x += kRaised * margin.x * up_.x;
    region.area.y += kRaised * margin.y * up_.y;
  }
  region.yields = !confirmed_ || time < firstSeen_ || time > lastSeen_;
  return region;
}

}  // namespace spot::redaction
