// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/planner.h"

#include <algorithm>

#include "framing/subject.h"

namespace spot::framing {
namespace {

/// The plan is made anew when one part in this many of the frames is new.
constexpr int kPlansInSpan = 10;

}  // namespace

Planner::Planner(Size picture, const BoxF& window)
    : paths_{Path({Axis::Horizontal, picture, window}), Path({Axis::Vertical, picture, window})} {}

void Planner::push(Duration elapsed, const Scene& scene, const Selection& selection,
                   const Picture* picture) {
  Observation frame = observer_.observe(elapsed, scene, selection, picture);
  for (const Candidate& candidate : frame.candidates)
    confirmInEarlierFrames(candidate);
  frames_.push_back(std::move(frame));
  plannedWhole_ = false;
}

/// A track is confirmed, and gets its name, some frames after it begins.
void Planner::confirmInEarlierFrames(const Candidate& candidate) {
  for (auto frame = frames_.rbegin(); frame != frames_.rend() && candidate.confirmed; ++frame) {
    const auto same = std::ranges::find(frame->candidates, candidate.key, &Candidate::key);
    if (same == frame->candidates.end() || (same->confirmed && same->role == candidate.role))
      return;
    same->confirmed = true;
    same->role = candidate.role;
  }
}

PointF Planner::pop(bool complete) {
  if (complete ? !plannedWhole_ : frames_.back().time - plannedUntil_ > span() / kPlansInSpan)
    plan(complete);
  const Observation frame = std::move(frames_.front());
  frames_.pop_front();
  subject_ = frame.subject;
  return {paths_[0].advance(frame), paths_[1].advance(frame)};
}

void Planner::plan(bool complete) {
  // A subject that the window has set out for is not taken back.
  const Duration settled = std::max(paths_[0].settledUntil(), paths_[1].settledUntil());
  for (size_t index = 0; index < frames_.size(); ++index) {
    if (frames_[index].time > settled) {
      frames_[index].subject = chooseSubject(
          frames_, index, index > 0 ? frames_[index - 1].subject : subject_, complete);
    }
  }
  for (Path& path : paths_)
    path.plan(frames_, complete);
  plannedUntil_ = frames_.back().time;
  plannedWhole_ = complete;
}

}  // namespace spot::framing
