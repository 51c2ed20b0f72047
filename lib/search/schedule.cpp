// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/schedule.h"

#include <algorithm>
#include <cmath>

namespace spot::search {
namespace {

/// A late stream's cycles take this many times as long, and at least kShortestLateCycle.
constexpr int kLateSlowdown = 3;
constexpr Duration kShortestLateCycle = std::chrono::milliseconds(320);

std::int64_t shareOfCycle(Duration elapsed, Duration period) {
  if (elapsed >= period)
    return ScanSlice::kCycle;
  return std::int64_t(std::ceil(inSeconds(elapsed) / inSeconds(period) * ScanSlice::kCycle));
}

}  // namespace

FrameBudget Schedule::next(Duration elapsed, Pace pace) {
  if (elapsed <= Duration::zero())
    elapsed = kNominalFramePeriod;
  now_ += elapsed;
  ++frame_;

  FrameBudget budget;
  const std::optional<Visit> oldest = oldestVisit();
  if (oldest)
    budget.unseenFrames = int(frame_ - oldest->frame);
  // Something may have come and gone during a skip, so the lag starts afresh. This frame does not
  // count yet: an object of which it sees only some sizes is made whole, and reported, on the next.
  if (pace == Pace::VeryLate)
    skippedAt_ = reached_;
  if (oldest && reached_ - skippedAt_ >= ScanSlice::kCycle)
    budget.lag = now_ - oldest->time;

  budget.due = {reached_ % ScanSlice::kCycle, stride(elapsed, pace)};
  finishing_ = false;
  if (budget.due.length == 0)
    return budget;
  if (budget.due.whole())
    budget.lag = Duration::zero();
  budget.refresh = refreshWithin(budget.due, elapsed);

  reached_ += budget.due.length;
  visits_.push_back({reached_, frame_, now_});
  while (visits_.front().reached <= reached_ - ScanSlice::kCycle)
    visits_.pop_front();
  return budget;
}

std::int64_t Schedule::stride(Duration elapsed, Pace pace) const {
  if (pace == Pace::VeryLate)
    return 0;
  const bool searchedOnce = reached_ >= ScanSlice::kCycle;
  if (pace == Pace::OnTime)
    return searchedOnce && !finishing_ ? shareOfCycle(elapsed, period_) : ScanSlice::kCycle;
  // Time lost to a stall is not made up for: that would keep the stream late.
  const Duration cycle =
      std::max(searchedOnce ? kLateSlowdown * period_ : period_, kShortestLateCycle);
  return shareOfCycle(std::min(elapsed, kNominalFramePeriod), cycle);
}

/// The refresh waits for the search to come by, so that no window is looked at twice in a cycle.
ScanSlice Schedule::refreshWithin(const ScanSlice& due, Duration elapsed) {
  refreshOwed_ = std::min(refreshOwed_ + shareOfCycle(elapsed, refreshPeriod_), ScanSlice::kCycle);
  const std::int64_t ahead = (refreshAt_ - due.start + ScanSlice::kCycle) % ScanSlice::kCycle;
  const std::int64_t room = due.whole() ? ScanSlice::kCycle : due.length - ahead;
  const ScanSlice refresh{refreshAt_, std::clamp<std::int64_t>(room, 0, refreshOwed_)};
  refreshAt_ = (refreshAt_ + refresh.length) % ScanSlice::kCycle;
  refreshOwed_ -= refresh.length;
  return refresh;
}

std::optional<Schedule::Visit> Schedule::oldestVisit() const {
  return reached_ >= ScanSlice::kCycle ? std::optional(visits_.front()) : std::nullopt;
}

}  // namespace spot::search
