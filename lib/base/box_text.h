// SPDX-License-Identifier: LGPL-2.1-or-later
// Boxes as users type them into properties.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/geometry.h"

namespace spot {

inline constexpr int kMostTypedBoxes = 10'000;
/// No number in a box may be further from zero, so a box's edges always fit an int.
inline constexpr float kLargestCoordinate = 1'000'000;

/// None unless all of `word` is a number within kLargestCoordinate.
std::optional<float> parseCoordinate(std::string_view word);
inline constexpr char kNotACoordinate[] = " is not a number between -1000000 and 1000000";

/// Has a positive size, and no number that is NaN or past kLargestCoordinate.
bool wellFormed(const BoxF& box);

/// Reads "x,y,width,height;x,y,width,height;...", the same in every locale. Commas or blanks part
/// the numbers; semicolons, line ends or brackets part the boxes. A blank text has no box, and each
/// box is wellFormed(). Throws Error, whose message starts with the name of the `property`.
std::vector<BoxF> parseBoxes(std::string_view text, std::string_view property);

}  // namespace spot
