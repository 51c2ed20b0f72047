// SPDX-License-Identifier: LGPL-2.1-or-later
// Scans that only propose, and leave the decision to verification.
#pragma once

#include "cascade_detector/classes.h"
#include "image/picture.h"

namespace spot::cascade_detector {

/// Every other position of the whole level, with only the first stages: those pass an object
/// further from its ideal place and pose than the last ones do.
ScanJob lenientScanJob(const Cascade& cascade, const Level& level);

/// A ScanJob::leastDeviation for this picture, scanned in `range`. Cascades are blind to gain, so
/// lowering it in a dark scene does what lifting the contrast would, at no cost.
float flatnessOf(const Picture& picture, Range range);

}  // namespace spot::cascade_detector
