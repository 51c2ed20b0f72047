// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/schedule.h"

#include <algorithm>
#include <cmath>

namespace spot::search {
namespace {

/// A late stream's laps take this many times as long, and at least kShortestLateLap.
constexpr int kLateSlowdown = 3;
constexpr Duration kShortestLateLap = std::chrono::milliseconds(320);

std::int64_t shareOfLap(Duration elapsed, Duration period) {
  if (elapsed >= period)
    return Arc::kLap;
  return std::int64_t(std::ceil(inSeconds(elapsed) / inSeconds(period) * Arc::kLap));
}

}  // namespace

Turn Schedule::next(Duration elapsed, Pace pace) {
  if (elapsed <= Duration::zero())
    elapsed = kNominalFramePeriod;
  now_ += elapsed;
  ++frame_;

  Turn turn;
  const std::optional<Visit> oldest = oldestVisit();
  if (oldest) {
    turn.unseenFrames = int(frame_ - oldest->frame);
    // This turn does not count yet: an object of which it sees only some sizes is made whole, and
    // reported, on the next frame.
    turn.lag = now_ - oldest->time;
  }

  turn.due = {reached_ % Arc::kLap, stride(elapsed, pace)};
  if (turn.due.length == 0)
    return turn;
  if (turn.due.whole())
    turn.lag = Duration::zero();
  turn.refresh = refreshWithin(turn.due, elapsed);

  reached_ += turn.due.length;
  visits_.push_back({reached_, frame_, now_});
  while (visits_.front().reached <= reached_ - Arc::kLap)
    visits_.pop_front();
  return turn;
}

std::int64_t Schedule::stride(Duration elapsed, Pace pace) const {
  if (pace == Pace::VeryLate)
    return 0;
  const bool searchedOnce = reached_ >= Arc::kLap;
  if (pace == Pace::OnTime)
    return searchedOnce ? shareOfLap(elapsed, period_) : Arc::kLap;
  // Time lost to a stall is not made up for: that would keep the stream late.
  const Duration lap = std::max(searchedOnce ? kLateSlowdown * period_ : period_, kShortestLateLap);
  return shareOfLap(std::min(elapsed, kNominalFramePeriod), lap);
}

/// The refresh waits for the search to come by, so that no window is looked at twice in a lap.
Arc Schedule::refreshWithin(const Arc& due, Duration elapsed) {
  refreshOwed_ = std::min(refreshOwed_ + shareOfLap(elapsed, kRefreshPeriod), Arc::kLap);
  const std::int64_t ahead = (refreshAt_ - due.start + Arc::kLap) % Arc::kLap;
  const std::int64_t room = due.whole() ? Arc::kLap : due.length - ahead;
  const Arc refresh{refreshAt_, std::clamp<std::int64_t>(room, 0, refreshOwed_)};
  refreshAt_ = (refreshAt_ + refresh.length) % Arc::kLap;
  refreshOwed_ -= refresh.length;
  return refresh;
}

std::optional<Schedule::Visit> Schedule::oldestVisit() const {
  return reached_ >= Arc::kLap ? std::optional(visits_.front()) : std::nullopt;
}

}  // namespace spot::search
