// SPDX-License-Identifier: LGPL-2.1-or-later
// For reading lists that users type into properties.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace spot {

/// Takes the next non-empty piece off the front of `text`; empty at the end.
inline std::string_view takePiece(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view piece = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(piece.size());
  return piece;
}

/// A value that a script took from a file may start with the file's byte-order mark.
inline std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

/// Only ASCII letters change, whatever the locale.
inline char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

inline std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowerCase);
  return lower;
}

/// Whatever the letter case.
inline bool sameWord(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowerCase, lowerCase);
}

/// Short and plain ASCII, since a bus message must be valid UTF-8 wherever the text was cut.
inline std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > kLongest ? shown + "..." : shown;
}

inline std::string quoted(std::string_view text) { return '"' + excerpt(text).append("\""); }

}  // namespace spot
