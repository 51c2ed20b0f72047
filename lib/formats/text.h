// SPDX-License-Identifier: LGPL-2.1-or-later
// Numbers and times as text, the same in every locale.
#pragma once

#include <cstdint>
#include <string>

#include "base/duration.h"

namespace spot::formats {

/// With zeros in front up to `width` digits.
void appendInteger(std::string& text, std::int64_t value, int width = 0);
/// Rounded to `places` decimals, with no zeros at the end.
void appendDecimal(std::string& text, double value, int places);
/// The fewest digits that read back as `value`, which must be finite.
void appendExact(std::string& text, float value);
/// Exact, and always with a point: 0.0, 12.04.
void appendSeconds(std::string& text, Duration time);
/// 01:02:03.040, rounded down.
void appendClock(std::string& text, Duration time);
/// 2027-01-02T07:00:00.040Z
void appendUtc(std::string& text, Duration since1970);

}  // namespace spot::formats
