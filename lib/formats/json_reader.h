// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "scene/scene.h"

namespace spot::formats {

/// One line of our JSON Lines. People and other programs may leave out all but "objects".
struct JsonFrame {
  std::optional<std::int64_t> frame;
  std::optional<Duration> time;
  std::optional<Duration> duration;
  std::string timecode;
  std::string source;
  bool analyzed = true;
  bool statesCoverage = false;
  Scene scene;  ///< Its size is empty if the line has none.
};

/// Throws ParseError.
JsonFrame parseJsonLine(std::string_view line);

}  // namespace spot::formats
