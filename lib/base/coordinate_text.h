// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "base/box_text.h"

namespace spot {

/// The same in every locale. None unless all of `word` is a number within kLargestCoordinate.
inline std::optional<float> parseCoordinate(std::string_view word) {
  const char* const end = word.data() + word.size();
  float number = 0;
  const auto [stop, error] = std::from_chars(word.data() + word.starts_with('+'), end, number);
  if (error != std::errc() || stop != end || !(std::abs(number) <= kLargestCoordinate))
    return std::nullopt;
  return number;
}

inline constexpr char kNotACoordinate[] = " is not a number between -1000000 and 1000000";

}  // namespace spot
