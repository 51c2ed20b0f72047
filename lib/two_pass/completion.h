// SPDX-License-Identifier: LGPL-2.1-or-later
// Completes an analysis: tracks go on to the ends of their shots, and their gaps are bridged.
#pragma once

#include <span>
#include <vector>

#include "scene/selection.h"
#include "two_pass/review.h"
#include "two_pass/revision.h"

namespace spot::two_pass {

inline constexpr char kManualLabel[] = "manual";

/// Adds to `revision` where the selected tracks that it does not spare were before and after they
/// were detected. Returns the points at which that leaves a doubt.
std::vector<ReviewPoint> completeTracks(const Selection& selection, Analysis& analysis,
                                        Footage& footage, Revision& revision);

/// Adds each of a user's boxes, followed both ways through its shot, with kManualLabel.
std::vector<ReviewPoint> followBoxes(std::span<const Sighting> boxes, Analysis& analysis,
                                     Footage& footage, Revision& revision);

}  // namespace spot::two_pass
