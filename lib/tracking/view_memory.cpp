// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/view_memory.h"

namespace spot::tracking {

void ViewMemory::offer(const Spectrum& view, float periods) {
  sinceLast_ += periods;
  if (sinceLast_ < kPeriodsApart)
    return;
  sinceLast_ = 0;
  if (views_.size() == kMostViews)
    views_.erase(views_.begin() + 1);
  views_.push_back(view);
}

}  // namespace spot::tracking
