// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/glide.h"

#include <algorithm>

namespace spot {

float Glide::value() const {
  float left = 0;
  for (const Move& move : moves_)
    left +=
        move.distance * eased(1 - float(inSeconds(now_ - move.start) / inSeconds(move.duration)));
  return goal_ - left;
}

bool Glide::reverses(float goal, Duration pause) const {
  return (goal - goal_) * lastDistance_ < 0 && now_ < arrival_ + pause;
}

void Glide::moveTo(float goal, Duration duration) {
  if (goal == goal_)
    return;
  lastDistance_ = goal - goal_;
  goal_ = goal;
  arrival_ = std::max(arrival_, now_ + duration);
  moves_.push_back({lastDistance_, now_, duration});
}

void Glide::advance(Duration elapsed) {
  now_ += elapsed;
  std::erase_if(moves_, [&](const Move& move) { return now_ >= move.start + move.duration; });
}

}  // namespace spot
