// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cmath>
#include <cstdint>
#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/error.h"

namespace spot::formats {

inline constexpr size_t kLongestLine = 16 << 20;
inline constexpr size_t kMostObjectsInFrame = 100'000;
inline constexpr size_t kLongestLabel = 1000;
/// GLib keeps every label and name that reaches a buffer for as long as the process lives.
inline constexpr size_t kMostLabels = 100'000;
inline constexpr std::int64_t kLastFrame = 1'000'000'000'000;
/// The weight of an object whose file gives it none.
inline constexpr float kUnstatedWeight = NAN;

/// What is wrong with one line of a track file.
class ParseError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;

  Error in(const std::string& file, std::int64_t line) const {
    return {Error::Kind::File, file + ", line " + std::to_string(line) + ": " + what()};
  }
};

/// The line stops before its end, as the last one does when its writer was killed.
class TruncatedLine : public ParseError {
 public:
  using ParseError::ParseError;
};

struct Line {
  std::string_view text;    ///< Without blanks around it, or a byte-order mark.
  std::int64_t offset = 0;  ///< Of the text in the file.
  bool ended = true;        ///< It has a line end.
};

/// Reads a file's lines that are not blank, whichever way they end, in bounded memory.
class LineReader {
 public:
  explicit LineReader(std::istream& input) : input_(input) {}

  /// The text lasts until the next call. Throws ParseError at a line that is too long or is not
  /// text.
  std::optional<Line> next();
  /// Of the last line read, from 1.
  std::int64_t number() const { return number_; }

 private:
  bool fill();

  std::istream& input_;
  std::string buffer_;
  size_t start_ = 0;
  std::int64_t bufferOffset_ = 0;
  std::int64_t number_ = 0;
  bool afterReturn_ = false;
};

/// A row that begins with a spreadsheet's error, such as #N/A, is no comment.
bool isComment(std::string_view line);

}  // namespace spot::formats
