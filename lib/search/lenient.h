// SPDX-License-Identifier: LGPL-2.1-or-later
// Sweeps that only propose, and leave the decision to a close look.
#pragma once

#include "cascade/scanner.h"
#include "image/picture.h"

namespace spot::search {

/// Every other position of the whole level, with only the first stages: those pass an object
/// further from its ideal place and pose than the last ones do.
cascade::ScanJob lenientScanJob(const cascade::Cascade& cascade, const cascade::Level& level);

/// A ScanJob::leastDeviation for this picture. Cascades are blind to gain, so lowering it in a dark
/// scene does what lifting the contrast would, at no cost.
float flatnessOf(const Picture& picture);

}  // namespace spot::search
