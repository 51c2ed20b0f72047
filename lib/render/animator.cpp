// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/animator.h"

#include <algorithm>

namespace spot::render {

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
      states_.push_back({object,
                         true,
                         opening_ || object.id == TrackId::None ? 1.0F : 0.0F,
                         SteadyBox(object.box),
                         {}});
    } else if (state->present) {
      // Two objects claim one id. The second is shown as it is, and leaves nothing behind.
      states_.push_back({object, true, 1, SteadyBox(object.box), {}});
      states_.back().object.id = TrackId::None;
    } else {
      state->object = object;
      state->present = true;
      state->steady.follow(object.box, elapsed);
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
