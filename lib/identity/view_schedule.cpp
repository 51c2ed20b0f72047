// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/view_schedule.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spot::identity {
namespace {

using namespace std::chrono_literals;

/// Until a person is settled.
constexpr Duration kLearningInterval = 500ms;
/// The wait for another embedding, or attempt at a view, doubles whenever it brings nothing.
constexpr Duration kFirstRetry = 160ms;
constexpr Duration kLongestRetry = 16 * kFirstRetry;
constexpr Duration kFirstAttemptDelay = 35ms;
constexpr Duration kLongestAttemptDelay = 4 * kFirstAttemptDelay;
/// A view that is this much better than all that failed need not wait.
constexpr float kBetterView = 0.15F;
/// A routine check waits this share of its interval for a good view.
constexpr double kPatience = 0.4;

/// Between checks that doubt calls for.
constexpr Duration kLeastInterval = 240ms;
/// A crossing with no check for this long ends the trust in a track.
constexpr Duration kLongestCrossing = 500ms;
/// Sides of the face that its centre may move in a nominal frame, and that it may grow by.
constexpr float kLongestStep = 0.5F;
/// From frame to frame a thumbnail may change by this, and by some times what it lately has.
constexpr float kSuddenChange = 0.08F;
constexpr float kTimesUsualChange = 4;
/// A change since the last embedding that calls for another.
constexpr float kDrift = 0.35F;
/// That one may have been of a blend of two faces, so for a while less calls for one more.
constexpr float kFurtherDrift = 0.08F;
constexpr Duration kFollowUp = 600ms;

Duration doubled(Duration first, int times, Duration longest) {
  return std::min(first * (1 << std::min(times, 8)), longest);
}

}  // namespace

bool ViewSchedule::continuous(Duration elapsed, const BoxF& box, float change) const {
  if (!box_)
    return true;
  const float step =
      std::hypot(box.center().x - box_->center().x, box.center().y - box_->center().y) +
      std::abs(box.longerSide() - box_->longerSide());
  const auto frames = float(std::clamp(inNominalFrames(elapsed), 1.0, 2.0));
  return step <= kLongestStep * frames * std::min(box.longerSide(), box_->longerSide()) &&
         change <= kSuddenChange + kTimesUsualChange * usualChange_ &&
         sinceCrossing_ < kLongestCrossing;
}

bool ViewSchedule::follow(Duration elapsed, const BoxF& box, const Thumbnail* thumbnail,
                          bool crossing) {
  untilAttempt_ -= elapsed;
  sinceEmbedding_ += elapsed;
  if (sinceCrossing_)
    *sinceCrossing_ += elapsed;

  const float change = thumbnail && latest_ ? thumbnail->distance(*latest_) : 0;
  const bool trusted = continuous(elapsed, box, change);
  const float usualChange = std::lerp(usualChange_, std::min(change, kSuddenChange), 0.3F);
  if (!trusted) {
    // A track that has nothing to lose does not get a fresh start on each flicker.
    if (identified_)
      *this = {};
    sinceCrossing_.reset();
  }
  box_ = box;
  usualChange_ = usualChange;
  if (thumbnail)
    latest_ = *thumbnail;

  if (crossing && identified_ && !sinceCrossing_)
    sinceCrossing_ = 0s;
  if (crossing || drift() > (drifted_ && sinceEmbedding_ < kFollowUp ? kFurtherDrift : kDrift))
    checkSoon();
  return trusted;
}

void ViewSchedule::checkSoon() {
  if (identified_ && !std::exchange(checkSoon_, true))
    untilAttempt_ = std::min(untilAttempt_, kLeastInterval - sinceEmbedding_);
}

bool ViewSchedule::consider(const std::optional<View>& view) {
  bool worth = false;
  if (view && identified_)
    worth = view->good() || checkSoon_ || sinceEmbedding_ >= (1 + kPatience) * interval_;
  else if (view)
    worth = sinceEmbedding_ >= interval_ || view->quality >= bestTried_ + kBetterView;
  untilAttempt_ = doubled(kFirstAttemptDelay, misses_, kLongestAttemptDelay);
  misses_ = worth ? 0 : std::min(misses_ + 1, 8);
  if (!worth)
    return false;
  bestTried_ = std::max(bestTried_, view->quality);
  drifted_ = drift() > kDrift;
  embedded_ = latest_;
  sinceEmbedding_ = 0s;
  sinceCrossing_.reset();
  checkSoon_ = false;
  return true;
}

void ViewSchedule::embedded(bool identified, bool settled, Duration checkInterval) {
  identified_ = identified;
  if (identified) {
    failures_ = 0;
    bestTried_ = 0;
    interval_ = settled ? checkInterval : std::min(kLearningInterval, checkInterval);
    untilAttempt_ =
        (checkSoon_ ? std::min(kLeastInterval, interval_) : interval_) - sinceEmbedding_;
  } else {
    interval_ = doubled(kFirstRetry, failures_, kLongestRetry);
    failures_ = std::min(failures_ + 1, 8);
    checkSoon_ = false;
    sinceCrossing_.reset();
  }
}

}  // namespace spot::identity
