// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "background/adaptive_mean.h"
#include "background/bit_mask.h"
#include "background/regions.h"

namespace spot::background {

/// A ghost is the place that something has left after it was learned as background. Its outline is
/// an edge in the background, whereas a real object's is an edge in the picture.
///
/// Takes the ghosts out of the mask and its regions, and into the background.
void removeGhosts(LumaPlane picture, Regions& regions, AdaptiveMean& background, BitMask& mask);

}  // namespace spot::background
