// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "cascade_detector/classes.h"
#include "search/detector.h"

namespace spot::cascade_detector {

/// Looks for one class inside the box of another, such as eyes in a face. The box is resampled to a
/// fixed size, so the parts of a small object are found and those of a large one cost no more.
class PartDetector final : public search::Detector {
 public:
  PartDetector(ObjectClass objectClass, int minNeighbors)
      : objectClass_(std::move(objectClass)), minNeighbors_(minNeighbors) {}

  std::vector<std::string> labels() const override { return {objectClass_.label}; }
  int leastSize() const override { return 0; }
  std::vector<Grid> layOut(Size /*picture*/, search::SizeRange /*sizes*/) override { return {}; }
  search::Findings detect(const search::Request& request) override;

 private:
  std::vector<Object> findIn(const Picture& picture, const BoxF& parent, Workers& workers);

  ObjectClass objectClass_;
  int minNeighbors_;
  Scanner scanner_;
  Image<std::uint8_t> patch_;
};

}  // namespace spot::cascade_detector
