// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cascade_detector/classes.h"
#include "cascade_detector/patch_scanner.h"

namespace spot::cascade_detector {

/// A place that hits of a lenient scan point at.
struct Proposal {
  Votes votes;
  const Variant* variant = nullptr;  ///< That of its first hit.
};

/// A limit to a frame's work, far above what a crowd needs.
inline constexpr size_t kMostProposals = 16384;

/// Clusters the class's hits, apart from those whose object's box is `explained`. It stops at
/// kMostProposals.
std::vector<Proposal> proposalsOf(const ObjectClass& objectClass, std::span<const ScanJob> jobs,
                                  std::span<const Hit> hits,
                                  const std::function<bool(const BoxF&)>& explained);

}  // namespace spot::cascade_detector
