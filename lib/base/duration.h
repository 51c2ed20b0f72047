// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>

namespace spot {

using Duration = std::chrono::nanoseconds;

/// Learning rates are stated per this period, whatever the stream's frame rate.
inline constexpr Duration kNominalFramePeriod = std::chrono::milliseconds(40);

inline double inSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline double inNominalFrames(Duration duration) {
  return inSeconds(duration) / inSeconds(kNominalFramePeriod);
}

/// How a live stream is keeping up with its clock. A file is always on time.
enum class Pace {
  OnTime,
  Late,      ///< Search less; keep tracking.
  VeryLate,  ///< Do not read this frame's pixels; carry the boxes forward.
};

}  // namespace spot
