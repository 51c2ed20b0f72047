// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/judge.h"

#include <algorithm>
#include <cmath>

#include "search/skin.h"

namespace spot::search {
namespace {

// The weights of the evidence come from a logistic fit to faces and false alarms in television
// footage. A size of 0 is a tenth of the picture's shorter side.
constexpr float kOddsOfNothing = -6.7F;
constexpr float kVotesByChance = 5;
constexpr float kOddsPerLogVote = 2.9F;
constexpr float kOddsPerLogSize = 2.3F;
constexpr float kOddsPerTiltStep = -0.5F;

/// A tilted look is one more chance for a false alarm, so its votes count for less.
constexpr float kWeightOfOtherTilt = 0.6F;
constexpr int kSteepestTilt = 2;
// The other views and tilts are tried only between these odds.
constexpr float kWorthAsking = -5;
constexpr float kWorthTilting = -3.9F;
constexpr float kCertain = 2.7F;

// How far from the box a look goes, as a share of its side.
constexpr float kNearReach = 0.2F;
constexpr float kFarReach = 0.4F;

float oddsOf(float votes, float prior) {
  return prior + kOddsPerLogVote * std::log1p(votes / kVotesByChance);
}

}  // namespace

Judge::Judge(const Kind& kind) : window_(kind.window()), hasSkin_(kind.isFace()) {
  for (const View& view : kind.views)
    views_.push_back(&view);
  std::ranges::stable_sort(views_, {}, &View::opinion);
}

Verdict Judge::screen(const Picture& picture, const Pose& proposed) {
  look_.focus(picture, proposed.box, window_, kNearReach);
  const float prior = priorOdds(picture, proposed.box) + proposed.bias;
  const Votes first = look_.count({&proposed.view, 1}, proposed.tilt);
  if (oddsOf(first.count, prior) < kWorthAsking)
    return {proposed, 0, prior};
  return deliberate(picture, proposed, first, false);
}

Verdict Judge::follow(const Picture& picture, const Pose& expected) {
  look_.focus(picture, expected.box, window_, expected.roughly ? kFarReach : kNearReach);
  return deliberate(picture, expected, look_.count({&expected.view, 1}, expected.tilt), true);
}

Verdict Judge::deliberate(const Picture& picture, Pose pose, Votes votes, bool known) {
  const float prior = priorOdds(picture, votes.count > 0 ? votes.box : pose.box) + pose.bias;
  const auto odds = [&] { return oddsOf(votes.count, prior); };

  // A newcomer gets every view, since rival boxes for one object are ranked by their odds.
  if (!known || odds() < kCertain || pose.view != views_.front())
    askOtherViews(pose, votes);
  if (odds() < kCertain && (known || odds() >= kWorthTilting))
    tryOtherTilts(pose, votes);

  if (votes.count > 0)
    pose.box = votes.box;
  const float forTilt = known ? 0 : kOddsPerTiltStep * float(std::abs(pose.tilt.steps));
  return {pose, votes.count, odds() + forTilt};
}

/// The first view frames an object best, so it takes over on fewer votes than the others do.
void Judge::askOtherViews(Pose& pose, Votes& votes) {
  std::vector<const View*> others = views_;
  std::erase(others, pose.view);
  if (others.empty())
    return;
  const Votes more = look_.count(others, pose.tilt);
  const View* rival = look_.bestView();
  const bool first = rival == views_.front();
  const bool takesOver = rival && more.count > (first ? 0.5F : 2) * votes.count;
  votes += more;
  if (takesOver)
    pose.view = rival;
  if (takesOver && first)
    votes.box = more.box;
}

void Judge::tryOtherTilts(Pose& pose, Votes& votes) {
  const int steps = pose.tilt.steps;
  Votes tilted;
  float most = votes.count;
  for (const Tilt tilt : {Tilt{steps - 1}, Tilt{steps + 1}}) {
    if (std::abs(tilt.steps) > kSteepestTilt)
      continue;
    const Votes more = look_.count(views_, tilt);
    if (more.count > tilted.count)
      tilted = more;
    if (more.count > most && look_.bestView()) {
      most = more.count;
      pose.tilt = tilt;
      pose.view = look_.bestView();
    }
  }
  // Coming back towards upright costs nothing.
  if (std::abs(pose.tilt.steps) < std::abs(steps))
    std::swap(votes, tilted);
  tilted.count *= kWeightOfOtherTilt;
  votes += tilted;
}

/// A picture has far more small windows than large ones, and so more small false alarms.
float Judge::priorOdds(const Picture& picture, const BoxF& box) {
  constexpr float kSmallest = -0.45F;
  constexpr float kLargest = 1;
  const float shorterSide = float(std::min(picture.size().width, picture.size().height));
  const float size = std::clamp(std::log(10 * box.width / shorterSide), kSmallest, kLargest);
  return kOddsOfNothing + kOddsPerLogSize * size +
         (hasSkin_ ? skinOdds(picture, box, look_.brightness()) : 0);
}

}  // namespace spot::search
