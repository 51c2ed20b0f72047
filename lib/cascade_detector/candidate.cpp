// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/candidate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "search/verification_interval.h"

namespace spot::cascade_detector {
namespace {

using namespace std::chrono_literals;

// Logits. One score convinces if it is sure; several, if their mean does or some
// were strong.
constexpr float kSure = 2.5F;
constexpr float kStrong = 2;
constexpr float kConvincing = 0.9F;
constexpr float kDoubtful = 0.5F;
constexpr float kWorthKeeping = -1.5F;
constexpr float kUnseen = -3.5F;
constexpr int kScoresToConvince = 3;

constexpr Duration kFirstPatience = 300ms;
constexpr Duration kMostPatience = 3s;
/// A strong score earns this many times the time since the score before.
constexpr int kPatienceRate = 5;

/// Between the scores of an object in plain view; a tracker fills the gaps.
constexpr Duration kInterval = 128ms;
/// The interval shortens so that an object moves by no more than this share of its width.
constexpr float kLongestStride = 0.12F;

}  // namespace

bool Candidate::worthKeeping(const Score& score) {
  return score.evidence.votes > 0 && score.logit >= kWorthKeeping;
}

Candidate::Candidate(const Score& first)
    : pose_(first.pose), logits_{first.logit}, scores_(1), patience_(kFirstPatience) {}

void Candidate::age(Duration elapsed) {
  sinceScored_ += elapsed;
  patience_ = std::max<Duration>(patience_ - elapsed, 0s);
}

bool Candidate::due(Pace pace) const {
  const bool urgent = pace == Pace::OnTime && (convincing() || patience_ > 0s);
  return sinceScored_ >= (urgent ? interval_ : 2 * kInterval);
}

void Candidate::take(const Score& score) {
  misses_ = score.evidence.votes > 0 && score.logit >= kUnseen ? 0 : misses_ + 1;
  logits_[scores_++ % kScoresKept] = std::max(score.logit, kUnseen);
  if (scores_ == 2 * kScoresKept)
    scores_ = kScoresKept;
  if (score.logit >= kStrong)
    patience_ =
        std::min(std::max(patience_, kFirstPatience) + kPatienceRate * sinceScored_, kMostPatience);

  interval_ = scores_ < kScoresKept || misses_ == 1 ? kInterval / 2 : kInterval;
  if (seen()) {
    interval_ = search::verificationInterval(interval_, kLongestStride, pose_.box, score.pose.box,
                                             sinceScored_);
    pose_ = score.pose;
  }
  sinceScored_ = 0s;
}

Pose Candidate::pose() const {
  Pose pose = pose_;
  const bool overdue = sinceScored_ > interval_ + interval_ / 2;
  pose.roughly = scores_ == 1 || !seen() || (overdue && logit() >= 0);
  return pose;
}

float Candidate::logit() const {
  const int count = std::min(scores_, kScoresKept);
  return std::accumulate(logits_.begin(), logits_.begin() + count, 0.F) / float(count);
}

bool Candidate::convincing() const {
  return std::ranges::max(logits_) >= kSure ||
         (scores_ >= kScoresToConvince && (logit() >= kConvincing || patience_ > kFirstPatience));
}

bool Candidate::expired() const {
  const float latest = logits_[(scores_ - 1) % kScoresKept];
  return patience_ == 0s && (!seen() || std::min(logit(), latest) < kWorthKeeping);
}

Object Candidate::object() const {
  constexpr float kWeightAgainst = -1;
  return {.box = pose_.box,
          .label = {},
          .confidence = 1 / (1 + std::exp(-logit())),
          .state = convincing() ? ObjectState::Confirmed : ObjectState::Tentative,
          .origin = sinceScored_ == 0s ? ObjectOrigin::Detected : ObjectOrigin::Tracked,
          .weight = patience_ == 0s && logit() < kDoubtful ? kWeightAgainst : 0};
}

}  // namespace spot::cascade_detector
