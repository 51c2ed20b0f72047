// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "tracking/target_filter.h"

namespace spot::tracking {

/// Particle filters that run on the processor's own vector units.
FilterFactory nativeFilters(const FilterOptions& options);

}  // namespace spot::tracking
