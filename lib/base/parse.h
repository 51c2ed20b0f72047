// SPDX-License-Identifier: LGPL-2.1-or-later
// Reading lists and numbers from text, the same in every locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace spot {

/// The pieces of `text` between any of the `separators`, without the empty ones. They are views of
/// `text`.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::string_view piece; !(piece = takePiece(text, separators)).empty();)
    pieces.push_back(piece);
  return pieces;
}

inline std::string_view trimmed(std::string_view text, std::string_view blanks = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// None unless all of `text` is one number that fits the type.
template <typename Number>
std::optional<Number> parseNumber(std::string_view text) {
  const char* const end = text.data() + text.size();
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace spot
