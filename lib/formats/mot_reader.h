// SPDX-License-Identifier: LGPL-2.1-or-later
// MOTChallenge's rows: frame, id, left, top, width, height, confidence, and three that we ignore.
// Under a header, also other tools' tables of boxes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/geometry.h"

namespace spot::formats {

struct MotRow {
  std::int64_t frame = 0;  ///< As the file counts.
  std::int64_t id = -1;    ///< Negative for a detection.
  BoxF box;                ///< From 0.
  float confidence = 1;
  std::string_view label;  ///< In the line that was parsed.
  bool ignored = false;    ///< Ground truth that is flagged as not to be considered.
  int fields = 0;
};

/// How one file writes its rows.
class MotLayout {
 public:
  /// Learns from a line above the first row, or from the first row itself, for which it returns
  /// true. Throws ParseError.
  bool learn(std::string_view line);

  /// Nothing for a row of empty fields. Throws ParseError.
  std::optional<MotRow> parse(std::string_view line) const;
  /// Whether the header says that frames count from 0.
  bool indexesFrames() const { return indexesFrames_; }

 private:
  enum Column { kFrame, kId, kLeft, kTop, kWidth, kHeight, kConfidence, kLabel, kColumns };

  void learnHeader(std::string_view line);

  char separator_ = ',';
  /// -1 for a column that is not there.
  std::array<int, kColumns> places_{0, 1, 2, 3, 4, 5, 6, -1};
  int mostFields_ = 10;
  /// kWidth and kHeight hold the far corner, and pixels count from 0, as detectors give them.
  bool corners_ = false;
  bool indexesFrames_ = false;
};

}  // namespace spot::formats
