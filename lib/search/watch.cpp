// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/watch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spot::search {
namespace {

using namespace std::chrono_literals;

// Odds, as natural logarithms. One look confirms if it is sure; several, if they convince.
constexpr float kSure = 2.5F;
constexpr float kConvincing = 0.9F;
constexpr float kStillConvincing = 0.5F;
constexpr float kWorthWatching = -1.5F;
constexpr float kGlimpse = -3.5F;
/// A look this good earns credit, at kCreditRate times the time since the look before.
constexpr float kEarning = 2;
constexpr int kCreditRate = 5;
constexpr Duration kFirstCredit = 300ms;
constexpr Duration kMostCredit = 3s;
/// The belief is a mean of about this many looks.
constexpr int kLooksRemembered = 4;

constexpr int kLooksToConvince = 3;
constexpr int kLastMiss = 3;

/// Between the looks at an object in plain view; a tracker fills the gaps.
constexpr Duration kLookInterval = 128ms;
/// A look also falls due when the object has moved by this share of its width.
constexpr float kLongestStride = 0.15F;
constexpr Duration kLongestReckoning = 300ms;

}  // namespace

bool Watch::worthStarting(const Verdict& verdict) {
  return verdict.votes > 0 && verdict.odds >= kWorthWatching;
}

Watch::Watch(const Verdict& first) : pose_(first.pose), belief_(first.odds), credit_(kFirstCredit) {
  if (first.odds >= kSure)
    standing_ = Standing::Confirmed;
}

void Watch::pass(Duration elapsed) {
  sinceLook_ += elapsed;
  sinceSeen_ += elapsed;
  credit_ = std::max<Duration>(credit_ - elapsed, 0s);
}

bool Watch::dueForLook(Pace pace) const {
  if (pace != Pace::OnTime || !(confirmed() || credit_ > 0s))
    return sinceLook_ >= 2 * kLookInterval;
  // The second look tells how the object moves, so it cannot wait.
  if (looks_ == 1)
    return true;
  const double moved = std::hypot(velocity_.x, velocity_.y) * inSeconds(sinceLook_);
  const bool inDoubt = looks_ < kLooksRemembered || misses_ == 1;
  return sinceLook_ >= (inDoubt ? kLookInterval / 2 : kLookInterval) ||
         (seen() && moved > kLongestStride * pose_.box.width);
}

void Watch::take(const Verdict& verdict) {
  misses_ = verdict.votes > 0 && verdict.odds >= kGlimpse ? 0 : misses_ + 1;
  looks_ = std::min(looks_ + 1, kLooksRemembered);
  belief_ += (std::max(verdict.odds, kGlimpse) - belief_) / float(looks_);
  if (verdict.odds >= kEarning)
    credit_ = std::min(std::max(credit_, kFirstCredit) + kCreditRate * sinceLook_, kMostCredit);

  if (verdict.odds >= kSure || (looks_ >= kLooksToConvince && belief_ >= kConvincing))
    standing_ = Standing::Confirmed;
  else if (confirmed() && credit_ == 0s && belief_ < kStillConvincing)
    standing_ = Standing::Discredited;

  sinceLook_ = 0s;
  if (seen())
    moveTo(verdict.pose);
}

void Watch::moveTo(const Pose& pose) {
  if (sinceSeen_ > 0s) {
    const auto seconds = float(inSeconds(sinceSeen_));
    velocity_.x =
        std::midpoint(velocity_.x, (pose.box.center().x - pose_.box.center().x) / seconds);
    velocity_.y =
        std::midpoint(velocity_.y, (pose.box.center().y - pose_.box.center().y) / seconds);
  }
  pose_ = pose;
  sinceSeen_ = 0s;
}

void Watch::absorb(const Watch& other) { credit_ = std::max(credit_, other.credit_); }

Pose Watch::expected() const {
  const auto seconds = float(inSeconds(std::min(sinceSeen_, kLongestReckoning)));
  Pose pose = pose_;
  pose.box.x += velocity_.x * seconds;
  pose.box.y += velocity_.y * seconds;
  pose.roughly = looks_ == 1 || !seen();
  return pose;
}

/// What was once confirmed is missed a few times first, so that a tracker learns that it has gone.
bool Watch::spent() const {
  if (credit_ > 0s)
    return false;
  return seen() ? belief_ < kWorthWatching
                : standing_ == Standing::Doubtful || misses_ >= kLastMiss;
}

std::optional<Object> Watch::object() const {
  if (!seen() || standing_ == Standing::Discredited)
    return std::nullopt;
  return Object{.box = expected().box,
                .label = {},
                .confidence = 1 / (1 + std::exp(-belief_)),
                .state = confirmed() ? ObjectState::Confirmed : ObjectState::Tentative,
                .origin = sinceSeen_ == 0s ? ObjectOrigin::Detected : ObjectOrigin::Tracked};
}

}  // namespace spot::search
