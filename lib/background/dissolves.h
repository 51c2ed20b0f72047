// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>

#include "background/texture.h"

namespace spot::background {

/// Whether one picture is giving way to another by a blend. The pictures are evenly spaced in time,
/// by a multiple of three steps.
bool showDissolve(std::span<const Textures> pictures);

}  // namespace spot::background
