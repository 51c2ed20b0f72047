// SPDX-License-Identifier: LGPL-2.1-or-later
// From a kind to its sweeps, and from their hits to its objects.
#pragma once

#include <span>
#include <vector>

#include "cascade/scanner.h"
#include "image/frame.h"
#include "scene/scene.h"
#include "search/kinds.h"

namespace spot::search {

/// Whether two boxes, perhaps from cascades that frame it differently, show the same object.
bool sameObject(const BoxF& a, const BoxF& b);

/// The sizes of object to look for in a picture.
struct Pyramid {
  Size picture;
  double scaleFactor = 0;
  int minSize = 0;
  int maxSize = kLongestSide;

  /// For a cascade whose objects are `framing` times the size of its window.
  std::vector<cascade::Level> levels(const cascade::Cascade& cascade, float framing = 1) const;
};

/// OpenCV's scan of the whole picture, for each view that does the finding.
std::vector<cascade::ScanJob> exactScanJobs(const Kind& kind, const Pyramid& pyramid);

/// Groups each view's hits as OpenCV does, then merges what several views found at one place.
std::vector<Object> objectsOf(const Kind& kind, std::span<const cascade::ScanJob> jobs,
                              std::span<const cascade::Hit> hits, const Pyramid& pyramid,
                              int minNeighbors);

}  // namespace spot::search
