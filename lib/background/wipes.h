// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>

#include "background/texture.h"

namespace spot::background {

inline constexpr int kWipeSteps = 6;

/// Whether one picture is giving way to another piece by piece, in any order. The pictures are
/// evenly spaced in time.
bool showWipe(std::span<const Textures, kWipeSteps + 1> pictures);

}  // namespace spot::background
