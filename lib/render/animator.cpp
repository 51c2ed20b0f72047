// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/animator.h"

#include <algorithm>
#include <cmath>

namespace spot::render {
namespace {

/// Glides towards `wanted`, but only as far as the edge of a band around it.
float steadied(float shown, float wanted, Duration elapsed) {
  constexpr float kBand = 0.03F;
  constexpr double kGlideSeconds = 0.15;
  const float goal = std::clamp(shown, wanted * (1 - kBand), wanted * (1 + kBand));
  return std::lerp(goal, shown, float(std::exp(-inSeconds(elapsed) / kGlideSeconds)));
}

}  // namespace

void Animator::advance(const std::vector<Object>& objects, Duration elapsed, Timing timing) {
  const auto idOf = [](const State& state) { return state.object.id; };
  now_ += elapsed;
  std::erase_if(states_, [](const State& state) { return state.object.id == TrackId::None; });
  for (State& state : states_)
    state.present = false;

  const auto known = std::ptrdiff_t(states_.size());
  for (const Object& object : objects) {
    const auto end = states_.begin() + known;
    const auto state = std::ranges::lower_bound(states_.begin(), end, object.id, {}, idOf);
    if (state == end || state->object.id != object.id) {
      states_.push_back(
          {object, true, opening_ || object.id == TrackId::None ? 1.0F : 0.0F, object.box, {}});
    } else if (state->present) {
      // Two objects claim one id. The second is shown as it is, and leaves nothing behind.
      states_.push_back({object, true, 1, object.box, {}});
      states_.back().object.id = TrackId::None;
    } else {
      state->object = object;
      state->present = true;
      state->steadyBox = boxAround(object.box.center(),
                                   steadied(state->steadyBox.width, object.box.width, elapsed),
                                   steadied(state->steadyBox.height, object.box.height, elapsed));
    }
  }
  opening_ = false;

  const float step = timing.fade > elapsed ? float(inSeconds(elapsed) / inSeconds(timing.fade)) : 1;
  for (State& state : states_) {
    state.fade = std::clamp(state.fade + (state.present ? step : -step), 0.0F, 1.0F);
    if (state.present && elapsed > Duration::zero())
      state.trail.push_back({{state.object.box.center().x, state.object.box.bottom()}, now_});
    while (!state.trail.empty() && now_ - state.trail.front().time >= timing.trail)
      state.trail.pop_front();
  }
  std::erase_if(states_, [](const State& state) { return !state.present && state.fade <= 0; });
  if (!std::ranges::is_sorted(states_, {}, idOf))
    std::ranges::stable_sort(states_, {}, idOf);
}

void Animator::cut() {
  states_.clear();
  opening_ = true;
}

}  // namespace spot::render
