// SPDX-License-Identifier: LGPL-2.1-or-later
// Algorithm 2 of Moreira, Feijó, Lopes and Feitosa, "Real-time Object Tracking in High-Definition
// Video Using Frame Segmentation and Background Integral Images".
#pragma once

#include <vector>

#include "background/motion.h"
#include "base/grid.h"

namespace spot::search {

/// Appends rectangles, which do not overlap, that hold every one of `positions` whose window
/// touches a change.
///
/// The paper halves the picture, and so misses windows that straddle a changed and an unchanged
/// half. This halves the window positions, and tests all that a half's windows cover.
void appendChangedAreas(const Grid& grid, const Box& positions, const background::Motion& motion,
                        std::vector<Box>& areas);

}  // namespace spot::search
