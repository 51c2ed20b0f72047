// SPDX-License-Identifier: LGPL-2.1-or-later
// Zones and lines as users type them into properties.
#pragma once

#include <string_view>
#include <vector>

#include "zones/report.h"

namespace spot::zones {

inline constexpr size_t kMostRules = 100;
inline constexpr size_t kMostPoints = 200;
inline constexpr size_t kLongestName = 100;  ///< In bytes.

/// Reads "door:x,y,x,y,x,y;till:..." and "gate:x1,y1,x2,y2;...", the same in every locale. Commas,
/// blanks or brackets part the numbers; semicolons or line ends part the rules. Throws Error, which
/// names the property and the rule.
std::vector<Rule> parseRules(std::string_view zones, std::string_view lines);

/// Throws Error if all of a rule lies outside the frame, where it could count nobody.
void checkWithin(std::span<const Rule> rules, Size frame);

}  // namespace spot::zones
