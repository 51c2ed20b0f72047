// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/steady_box.h"

#include <algorithm>
#include <cmath>

namespace spot::render {
namespace {

constexpr Duration kMove = std::chrono::milliseconds(360);
/// An object that keeps going is followed without a stop: during a move, this share of the slack is
/// enough for the next.
constexpr float kSlackInMotion = 0.5F;

}  // namespace

SteadyBox::SteadyBox(const BoxF& object)
    : x_(object.center().x), y_(object.center().y), width_(object.width), height_(object.height) {}

void SteadyBox::follow(const BoxF& object, Duration elapsed) {
  constexpr Slack kAcross{0.3F, 0.45F};
  // What hangs below a face is this far from its chin.
  constexpr Slack kDown{0.15F, 0.25F};
  constexpr Slack kSize{0.15F, 0.3F};
  x_.follow(object.center().x, object.width, kAcross, elapsed);
  y_.follow(object.center().y, object.height, kDown, elapsed);
  width_.follow(object.width, object.width, kSize, elapsed);
  height_.follow(object.height, object.height, kSize, elapsed);
}

void SteadyBox::Follower::follow(float wanted, float size, Slack slack, Duration elapsed) {
  if (std::abs(wanted - glide.goal()) >
      slack.atRest * size * (glide.resting() ? 1 : kSlackInMotion))
    glide.moveTo(wanted, kMove);
  glide.advance(elapsed);
  value = std::clamp(glide.value(), wanted - slack.most * size, wanted + slack.most * size);
}

}  // namespace spot::render
