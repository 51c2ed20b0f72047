// SPDX-License-Identifier: LGPL-2.1-or-later
// From a class to its scan jobs, and from their hits to its objects.
#pragma once

#include <span>
#include <vector>

#include "cascade/scanner.h"
#include "cascade_detector/classes.h"
#include "search/detector.h"

namespace spot::cascade_detector {

/// Whether two boxes, perhaps from cascades that frame it differently, show the same object.
bool sameObject(const BoxF& a, const BoxF& b);

/// The sizes of object to look for in a picture.
struct Pyramid {
  Size picture;
  double scaleFactor = 0;
  search::SizeRange sizes{};

  /// For a cascade whose objects are `framing` times the size of its window.
  std::vector<Level> levels(const Cascade& cascade, float framing = 1) const;
};

/// OpenCV's scan of the whole picture, for each variant that does the finding.
std::vector<ScanJob> exactScanJobs(const ObjectClass& objectClass, const Pyramid& pyramid);

/// Groups each variant's hits as OpenCV does, then merges what several variants found at one place.
std::vector<Object> objectsOf(const ObjectClass& objectClass, std::span<const ScanJob> jobs,
                              std::span<const Hit> hits, const Pyramid& pyramid, int minNeighbors);

}  // namespace spot::cascade_detector
