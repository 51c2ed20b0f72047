// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/transition_detector.h"

#include <algorithm>
#include <utility>

#include "background/dissolves.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;

/// The least time between a window's pictures: 1, 2, 4 and 8 or 9 frames at 25 or 30 a second.
constexpr std::array<Duration, 4> kLeastSteps = {30ms, 65ms, 130ms, 290ms};
/// Pictures further apart than this cannot show the course of a transition.
constexpr Duration kLongestStep = 500ms;

constexpr size_t kFewestBlocks = 32;

/// A quick test that spares a still scene the others, which all need more than this.
bool muchChanged(const Textures& first, const Textures& last) {
  size_t changed = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    const float energy = first[i].energy + last[i].energy;
    changed += energy - 2 * dot(first[i], last[i]) > std::max(energy / 16, kNoiseEnergy);
  }
  return changed * 10 > first.size();
}

}  // namespace

void TransitionDetector::Window::push(const Textures& textures, Duration time) {
  std::rotate(pictures.begin(), pictures.begin() + 1, pictures.end());
  std::rotate(times.begin(), times.begin() + 1, times.end());
  pictures.back() = textures;
  times.back() = time;
  filled = std::min(filled + 1, kSteps + 1);
}

bool TransitionDetector::underWay() const {
  return lastSeen_ &&
         now_ - lastSeen_->end < std::min<Duration>(lastSeen_->end - lastSeen_->start, 1s);
}

void TransitionDetector::reset() {
  for (Window& window : windows_)
    window.filled = 0;
  lastSeen_.reset();
}

bool TransitionDetector::startsShot(const Textures& textures, Duration elapsed) {
  if (textures.size() < kFewestBlocks)
    return false;
  if (elapsed > kLongestStep)
    reset();
  now_ += elapsed;

  std::optional<Duration> start;
  for (size_t scale = 0; scale < windows_.size(); ++scale) {
    Window& window = windows_[scale];
    if (window.filled > 0 && now_ - window.times.back() < kLeastSteps[scale])
      continue;
    window.push(textures, now_);
    const std::span pictures = std::as_const(window.pictures);
    if (window.filled <= kSteps || !muchChanged(pictures.front(), pictures.back()))
      continue;
    if (showDissolve(pictures) || showWipe(pictures))
      start = window.times.front();
    else if (scale == 0 && showDissolve(pictures.subspan(kSteps / 2)))
      start = window.times[kSteps / 2];
  }
  if (!start)
    return false;
  const bool seenBefore =
      lastSeen_ && (*start < lastSeen_->end || now_ - lastSeen_->end < kLongestStep);
  lastSeen_ = {*start, now_};
  return !seenBefore;
}

}  // namespace spot::background
