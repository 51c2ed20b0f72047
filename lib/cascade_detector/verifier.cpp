// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/verifier.h"

#include <algorithm>
#include <cmath>

namespace spot::cascade_detector {
namespace {

/// A tilted scan is one more chance for a false alarm, so its votes count for less.
constexpr float kWeightOfOtherTilt = 0.6F;
constexpr int kSteepestTilt = 2;
// The other variants and tilts are tried only between these logits.
constexpr float kWorthAsking = -5;
constexpr float kWorthTilting = -3.9F;
constexpr float kCertain = 2.7F;

// How far from the box a scan goes, as a share of its side.
constexpr float kNearReach = 0.2F;
constexpr float kFarReach = 0.4F;

}  // namespace

Verifier::Verifier(const ObjectClass& objectClass)
    : window_(objectClass.window()), hasSkin_(objectClass.isFace()) {
  for (const Variant& variant : objectClass.variants)
    variants_.push_back(&variant);
  std::ranges::stable_sort(variants_, {}, &Variant::verifier);
}

Score Verifier::screen(const Picture& picture, const Pose& proposed) {
  patch_.focus(picture, proposed.box, window_, kNearReach);
  const Votes first = patch_.count({&proposed.variant, 1}, proposed.tilt);
  Evidence evidence = evidenceOf(picture, proposed.box, first.count);
  if (evidence.logit() + proposed.bias < kWorthAsking) {
    evidence.votes = 0;
    return {proposed, evidence, evidence.logit() + proposed.bias};
  }
  return refine(picture, proposed, first, false);
}

Score Verifier::follow(const Picture& picture, const Pose& expected) {
  patch_.focus(picture, expected.box, window_, expected.roughly ? kFarReach : kNearReach);
  return refine(picture, expected, patch_.count({&expected.variant, 1}, expected.tilt), true);
}

Score Verifier::refine(const Picture& picture, Pose pose, Votes votes, bool known) {
  Evidence evidence = evidenceOf(picture, votes.count > 0 ? votes.box : pose.box, votes.count);
  const auto logit = [&] {
    evidence.votes = votes.count;
    return evidence.logit() + pose.bias;
  };

  // A newcomer gets every variant, since rival boxes for one object are ranked by their logits.
  if (!known || logit() < kCertain || pose.variant != variants_.front())
    askOtherVariants(pose, votes);
  if (logit() < kCertain && (known || logit() >= kWorthTilting))
    tryOtherTilts(pose, votes);

  if (votes.count > 0)
    pose.box = votes.box;
  evidence.tiltSteps = known ? 0 : float(std::abs(pose.tilt.steps));
  const float last = logit();
  return {pose, evidence, last};
}

/// The first variant frames an object best, so it takes over on fewer votes than the others do.
void Verifier::askOtherVariants(Pose& pose, Votes& votes) {
  std::vector<const Variant*> others = variants_;
  std::erase(others, pose.variant);
  if (others.empty())
    return;
  const Votes more = patch_.count(others, pose.tilt);
  const Variant* rival = patch_.bestVariant();
  const bool first = rival == variants_.front();
  const bool takesOver = rival && more.count > (first ? 0.5F : 2) * votes.count;
  votes += more;
  if (takesOver)
    pose.variant = rival;
  if (takesOver && first)
    votes.box = more.box;
}

void Verifier::tryOtherTilts(Pose& pose, Votes& votes) {
  const int steps = pose.tilt.steps;
  Votes tilted;
  float most = votes.count;
  for (const Tilt tilt : {Tilt{steps - 1}, Tilt{steps + 1}}) {
    if (std::abs(tilt.steps) > kSteepestTilt)
      continue;
    const Votes more = patch_.count(variants_, tilt);
    if (more.count > tilted.count)
      tilted = more;
    if (more.count > most && patch_.bestVariant()) {
      most = more.count;
      pose.tilt = tilt;
      pose.variant = patch_.bestVariant();
    }
  }
  // Coming back towards upright costs nothing.
  if (std::abs(pose.tilt.steps) < std::abs(steps))
    std::swap(votes, tilted);
  tilted.count *= kWeightOfOtherTilt;
  votes += tilted;
}

Evidence Verifier::evidenceOf(const Picture& picture, const BoxF& box, float votes) const {
  return {.votes = votes,
          .size = box.width / float(picture.size().shorterSide()),
          .skin = hasSkin_ ? skinOf(picture, box, patch_.brightness()) : Skin{}};
}

}  // namespace spot::cascade_detector
