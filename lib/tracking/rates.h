// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cmath>

namespace spot::tracking {

/// What a rate for one nominal frame period comes to over several, or over part of one.
inline float compounded(float rate, float periods) { return 1 - std::pow(1 - rate, periods); }

/// A running mean drops what is smaller, since it would decay into slow denormal numbers.
inline constexpr float kNegligible = 1e-12F;

}  // namespace spot::tracking
