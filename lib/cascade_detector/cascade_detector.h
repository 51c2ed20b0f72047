// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "cascade_detector/classes.h"
#include "search/searcher.h"

namespace spot::cascade_detector {

/// The defaults are those of GStreamer's facedetect.
struct Options {
  double scaleFactor = 1.25;
  int minNeighbors = 3;
  bool verify = false;    ///< Scan leniently and verify up close, in place of OpenCV's grouping.
  bool thorough = false;  ///< With `verify`: a miss costs more than a false alarm.

  bool operator==(const Options&) const = default;
};

/// Appends one detector for the classes of the whole picture, and then one for each part.
void addDetectors(const std::vector<ObjectClass>& classes, const Options& options,
                  search::Detectors& detectors);

}  // namespace spot::cascade_detector
