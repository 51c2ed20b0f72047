// SPDX-License-Identifier: LGPL-2.1-or-later
// SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>

namespace spot::tracking {

/// What the generator's state advances by.
inline constexpr std::uint64_t kSplitMixStep = 0x9e3779b97f4a7c15;

/// The generator's output for a state. Neighbouring states give unrelated bits.
inline std::uint64_t splitMix(std::uint64_t state) {
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

}  // namespace spot::tracking
