// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "cascade_detector/classes.h"
#include "search/detector.h"

namespace spot::cascade_detector {

/// How one class is scanned for, and how the hits become objects.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// All that there is to scan.
  virtual std::vector<ScanJob> jobs() const = 0;

  /// Adapts this frame's `jobs`, which like the hits include those of other classes.
  virtual void prepare(const Picture& picture, std::span<ScanJob> jobs) const = 0;

  /// Appends this frame's objects, and gives their coverage as search::Findings has it.
  virtual LabelCoverage decode(const search::FrameContext& frame, std::span<const ScanJob> jobs,
                               std::span<const Hit> hits, std::vector<Object>& objects) = 0;

  virtual void forget() = 0;
};

}  // namespace spot::cascade_detector
