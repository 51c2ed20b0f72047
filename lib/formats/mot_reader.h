// SPDX-License-Identifier: LGPL-2.1-or-later
// MOTChallenge's rows: frame, id, left, top, width, height, confidence, and three that we ignore.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/geometry.h"

namespace spot::formats {

struct MotRow {
  std::int64_t frame = 0;  ///< From 0.
  std::int64_t id = -1;    ///< Negative for a detection.
  BoxF box;                ///< From 0.
  float confidence = 1;
  int fields = 0;
};

/// How one file writes its rows.
class MotLayout {
 public:
  /// Learns from a line above the first row, or from the first row itself, for which it returns
  /// true. Throws Damage.
  bool learn(std::string_view line);

  /// Nothing for a row of empty fields. Throws Damage.
  std::optional<MotRow> parse(std::string_view line) const;

 private:
  enum Column { kFrame, kId, kLeft, kTop, kWidth, kHeight, kConfidence, kColumns };

  void learnHeader(std::string_view line);

  char separator_ = ',';
  std::array<int, kColumns> places_{0, 1, 2, 3, 4, 5, 6};  ///< -1 for a column that is not there.
  int mostFields_ = 10;
};

}  // namespace spot::formats
