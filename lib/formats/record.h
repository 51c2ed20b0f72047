// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/duration.h"
#include "image/frame.h"
#include "scene/scene.h"
#include "zones/report.h"

namespace spot::formats {

/// The version of the JSON Lines that we write, and the newest that we read. It rises only if a key
/// changes its meaning; a new key needs no new version, since readers pass over what they don't
/// know.
inline constexpr int kTrackFileVersion = 1;

/// In the order of ObjectState and ObjectOrigin.
inline constexpr std::array kStateNames = {"tentative", "confirmed", "lost"};
inline constexpr std::array kOriginNames = {"detected", "tracked", "imported"};

/// A box as JSON Lines has it: at least one pixel each way, so that no object is lost to rounding.
inline Box wholePixels(const BoxF& exact, Size frame) {
  Box box = rounded(exact);
  box.width = std::clamp(box.width, 1, frame.width);
  box.height = std::clamp(box.height, 1, frame.height);
  box.x = std::clamp(box.x, 0, frame.width - box.width);
  box.y = std::clamp(box.y, 0, frame.height - box.height);
  return box;
}

/// What is written about one frame.
struct Record {
  std::int64_t frame = 0;  ///< From 0.
  Duration time{};         ///< Stream time.
  Duration duration{};
  std::optional<Duration> utc;  ///< Since 1970.
  std::string timecode;         ///< SMPTE, if the frame has one.
  std::string source;
  Orientation orientation;
  bool analyzed = true;  ///< False where nothing looked at the frame.
  Scene scene;           ///< Clipped to its size.
  zones::Report zones;
};

}  // namespace spot::formats
