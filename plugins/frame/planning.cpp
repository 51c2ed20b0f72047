// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/planning.h"

#include <utility>

#include "base/selection_properties.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

// These bound a first pass's memory in an endless shot.
constexpr Duration kLongestPlan = 2min;
constexpr size_t kMostPlanned = 16384;

}  // namespace

Planning::Planning(VideoElement& element, Cropping& cropping, Options options)
    : element_(element), cropping_(cropping), options_(std::move(options)) {
  if (options_.pass == Pass::First)
    writer_ = std::make_unique<PlanWriter>(options_.plan);
  else if (options_.pass == Pass::Second)
    reader_ = std::make_unique<PlanReader>(options_.plan);
}

void Planning::submit(VideoBuffer buffer, const Selection& selection) {
  const Scene scene = buffer.pictureScene();
  if (scene.cut) {
    GST_DEBUG_OBJECT(element_.owner(), "a new shot at %" GST_TIME_FORMAT,
                     GST_TIME_ARGS(buffer.timing().streamTime.count()));
    drain();
    startShot();
  }
  // Redaction looks across a gradual cut.
  if (scene.cut && !scene.gradual) {
    cropping_.drain();
    cropping_.startShot();
  }
  if (reader_)
    follow(std::move(buffer));
  else
    plan(std::move(buffer), scene, selection);
}

void Planning::drain() {
  while (planner_ && planner_->size() > 0)
    placeOldest(true);
  if (writer_)
    writer_->flush();
}

void Planning::startShot() {
  planner_.reset();
  followed_.reset();
}

void Planning::discard() {
  held_.clear();
  startShot();
  if (writer_)
    writer_->discard();
}

void Planning::plan(VideoBuffer buffer, const Scene& scene, const Selection& selection) {
  warnOfNoSubjects(buffer, selection);
  if (!planner_) {
    planner_ = std::make_unique<framing::Planner>(
        scene.size, buffer.mapping().toPicture(BoxF::of(cropping_.windowSize())));
  }
  const Timing timing = buffer.timing();
  planner_->push(timing.elapsed, scene, selection,
                 buffer.pace() == Pace::VeryLate ? nullptr : &buffer.picture());
  if (writer_) {
    writer_->await(buffer, element_.transform()->segment, scene.cut);
    const PointF middle = BoxF::of(buffer.size()).center();
    cropping_.submit(std::move(buffer), middle);
  } else {
    held_.push_back(std::move(buffer));
  }
  while (planner_->size() > 0 && oldestIsDue(timing.duration))
    placeOldest(false);
}

bool Planning::oldestIsDue(Duration frameDuration) const {
  return planner_->span() + frameDuration > (writer_ ? kLongestPlan : options_.lookAhead) ||
         planner_->size() > (writer_ ? kMostPlanned : Cropping::kMostHeld);
}

void Planning::placeOldest(bool complete) {
  const PointF inPicture = planner_->pop(complete);
  if (writer_)
    return writer_->write(inPicture, cropping_.windowSize());
  VideoBuffer buffer = std::move(held_.front());
  held_.pop_front();
  const PointF center = buffer.mapping().toFrame(inPicture);
  cropping_.submit(std::move(buffer), center);
}

void Planning::follow(VideoBuffer buffer) {
  if (const std::optional<PointF> center =
          reader_->centerIn(buffer, element_.transform()->segment)) {
    followed_ = center;
  } else {
    warnOnce(options_.plan + " has no window for the frame at " +
             std::to_string(buffer.timing().streamTime / 1ms) +
             " ms, so the window rests. Write the plan from this video, with pass=first.");
  }
  const PointF center = followed_.value_or(BoxF::of(buffer.size()).center());
  cropping_.submit(std::move(buffer), center);
}

/// A mistyped label would leave the window in the centre, in silence.
void Planning::warnOfNoSubjects(const VideoBuffer& buffer, const Selection& selection) {
  const std::optional<Scene> scene = buffer.scene();
  if (!scene)
    return warnOnce(kNoObjectsWarning);
  for (const std::string& label : selection.labels()) {
    if (!scene->coverage.labels.empty() && !scene->coverage.find(label))
      warnOnce("labels: nothing upstream searches for " + quoted(label) +
               ". Check its spelling, and spotter's find.");
  }
}

void Planning::warnOnce(const std::string& text) {
  if (!std::exchange(warned_, true))
    element_.warn(text);
}

}  // namespace spot::plugin
