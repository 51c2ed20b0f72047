// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "tracking/fourier.h"

namespace spot::tracking {

/// A target's first view and some recent ones. A filter that goes over them again is slower to take
/// an occluder or the background for the target (Danelljan et al., "ECO", 2017).
class ViewMemory {
 public:
  static constexpr size_t kMostViews = 16;
  /// The nominal frame periods of learning between two views that are kept.
  static constexpr float kPeriodsApart = 5;

  explicit ViewMemory(const Spectrum& first) : views_{first} {}

  /// Keeps a view that stands for so many periods, if it is time for one.
  void offer(const Spectrum& view, float periods);
  /// The view at `place`, which is from 0 to below 1.
  const Spectrum& at(double place) const { return views_[size_t(place * double(views_.size()))]; }

 private:
  std::vector<Spectrum> views_;  ///< The oldest first.
  float sinceLast_ = 0;
};

}  // namespace spot::tracking
