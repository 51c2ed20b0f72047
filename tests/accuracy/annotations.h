// SPDX-License-Identifier: LGPL-2.1-or-later
// Boxes on frames, whether they are ground truth or a run's output, and the files that hold them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace spot::test {

struct Annotation {
  BoxF box;
  int id = 0;
  double confidence = 1;
  std::string label = {};
};

/// By frame. Frames and pixels count from 0.
using Annotations = std::map<int, std::vector<Annotation>>;

/// None if the frame is not listed.
const std::vector<Annotation>& onFrame(const Annotations& annotations, int frame);

/// Those for which `keep(frame, annotation)` holds. Every frame stays listed.
Annotations filtered(Annotations annotations, const auto& keep) {
  for (auto& entry : annotations)
    std::erase_if(entry.second, [&](const Annotation& one) { return !keep(entry.first, one); });
  return annotations;
}

// These throw if the file is missing or malformed. They share no code with spotimport, which is
// among the things measured.

/// JSON Lines, as spotexport writes them.
Annotations readJsonLines(const std::string& path);
/// MOTChallenge's rows.
Annotations readMot(const std::string& path);
/// One target's x,y,width,height on each line, with nan where it is out of view.
Annotations readTargetBoxes(const std::string& path);

/// MOTChallenge's rows, without ids.
std::string motDetections(const Annotations& detections);

}  // namespace spot::test
