// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/path.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace spot::framing {
namespace {

using namespace std::chrono_literals;

/// A move costs this, and this for each window's length that it goes.
constexpr float kCostOfMove = 1.8F;
constexpr float kCostOfDistance = 1;
/// Past the frames that are known, the last is taken to persist: this far from the first, and for
/// no less than this.
constexpr Duration kHorizon = 1500ms;
constexpr Duration kLeastPersistence = 500ms;

/// A move takes this long, and this much longer for each window's length that it goes.
constexpr Duration kShortestMove = 600ms;
constexpr Duration kTimeOfDistance = 300ms;
constexpr Duration kLongestMove = 2s;
/// Steps in one direction that are this close make one pan, since each lasts this many times the
/// gap.
constexpr Duration kLongestGapInPan = 1200ms;
constexpr double kOverlapInPan = 1.8;
/// A move that begins late is hurried, down to this share of its time.
constexpr double kMostHurried = 0.7;
constexpr Duration kPauseBeforeReversing = 500ms;

using Place = std::uint16_t;

/// Lets each place be reached from any other where that costs less than having stayed, and tells
/// `from` where. This is a distance transform, in one sweep each way.
void allowMoves(std::span<float> totals, float costOfSpacing, std::span<Place> from) {
  const std::vector<float> stayed(totals.begin(), totals.end());
  std::iota(from.begin(), from.end(), Place{0});
  const int count = int(totals.size());
  for (const int direction : {1, -1}) {
    float cheapest = std::numeric_limits<float>::infinity();
    Place origin = 0;
    for (int place = direction > 0 ? 0 : count - 1; place >= 0 && place < count;
         place += direction) {
      cheapest += costOfSpacing;
      if (cheapest + kCostOfMove < totals[place]) {
        totals[place] = cheapest + kCostOfMove;
        from[place] = origin;
      }
      if (stayed[place] < cheapest) {
        cheapest = stayed[place];
        origin = Place(place);
      }
    }
  }
}

Duration scaled(Duration time, double factor) {
  return std::chrono::round<Duration>(time * factor);
}

}  // namespace

void Path::plan(std::deque<Observation>& frames, bool complete) {
  const auto first = std::ranges::upper_bound(frames, settledUntil(), {}, &Observation::time);
  const size_t places = rail_.places();
  std::vector<float> totals(places, last_ ? std::numeric_limits<float>::infinity() : 0);
  if (last_)
    totals[last_->place] = 0;
  std::vector<float> costs(places);
  const Duration known = frames.back().time - frames.front().time;
  const Duration persistence = complete ? 0s : std::max(kHorizon - known, kLeastPersistence);
  std::vector<Place> from(places * size_t(frames.end() - first));
  const auto fromAt = [&](const auto& frame) {
    return std::span(from).subspan(places * size_t(frame - first), places);
  };

  for (auto frame = first; frame != frames.end() && places > 1; ++frame) {
    allowMoves(totals, kCostOfDistance * rail_.spacing() / rail_.length(), fromAt(frame));
    scoreComposition(*frame, rail_, costs);
    const Duration lasts =
        std::min(frame->elapsed, kHorizon) + (frame + 1 == frames.end() ? persistence : 0s);
    // Totals are kept small, so that a long shot loses no precision.
    const float least = std::ranges::min(totals);
    for (size_t place = 0; place < places; ++place)
      totals[place] += float(inSeconds(lasts)) * costs[place] - least;
  }

  steps_.clear();
  int place = int(std::ranges::min_element(totals) - totals.begin());
  for (auto frame = frames.end(); frame != first;) {
    --frame;
    if (rail_.axis() == Axis::Horizontal)
      frame->centerX = rail_.centerAt(place);
    if (const int origin = fromAt(frame)[place]; origin != place)
      steps_.push_front({frame->time, std::exchange(place, origin)});
  }
  if (!last_) {
    last_ = {Duration{}, place};
    center_ = Glide(rail_.centerAt(place));
  }
}

Duration Path::durationOfNextMove() const {
  const Step& step = steps_.front();
  const int distance = step.place - last_->place;
  const Duration alone =
      kShortestMove +
      scaled(kTimeOfDistance, std::abs(distance) * rail_.spacing() / rail_.length());
  Duration gap = Duration::max();
  if (distance * lastDistance_ > 0)
    gap = step.time - last_->time;
  if (steps_.size() > 1 && distance * (steps_[1].place - step.place) > 0)
    gap = std::min(gap, steps_[1].time - step.time);
  const Duration inPan = gap <= kLongestGapInPan ? scaled(gap, kOverlapInPan) : 0s;
  return std::min(std::max(alone, inPan), kLongestMove);
}

float Path::advance(const Observation& frame) {
  center_.advance(frame.elapsed);
  while (!steps_.empty()) {
    const Step step = steps_.front();
    const Duration duration = durationOfNextMove();
    const Duration timeLeft = 2 * (step.time - frame.time);
    if (timeLeft > duration || center_.reverses(rail_.centerAt(step.place), kPauseBeforeReversing))
      break;
    center_.moveTo(rail_.centerAt(step.place), std::max(timeLeft, scaled(duration, kMostHurried)));
    lastDistance_ = step.place - last_->place;
    last_ = step;
    steps_.pop_front();
  }
  return center_.value();
}

}  // namespace spot::framing
