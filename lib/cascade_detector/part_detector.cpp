// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/part_detector.h"

#include <algorithm>
#include <cmath>

#include "cascade_detector/exact_scan.h"

namespace spot::cascade_detector {
namespace {

/// The patch has this side if it is square, so a 20 px window finds parts from a sixth of it up.
constexpr float kPatchSide = 120;
constexpr float kLongestPatchSide = 4 * kPatchSide;
constexpr double kScaleFactor = 1.1;
constexpr int kMostParents = 4096;

}  // namespace

search::Findings PartDetector::detect(const search::Request& request) {
  // A part has been searched for as far as its parents have.
  const LabelCoverage* ofParents = request.known.coverage.find(objectClass_.parent);
  LabelCoverage coverage = ofParents ? *ofParents : LabelCoverage{};
  coverage.label = objectClass_.label;

  search::Findings findings;
  const std::vector<Object>& known = request.known.objects;
  for (int index = 0, parents = 0; index < std::ssize(known); ++index) {
    const Object& parent = known[index];
    if (parent.label != objectClass_.parent || parent.state == ObjectState::Lost)
      continue;
    if (++parents > kMostParents) {
      coverage = {objectClass_.label};
      break;
    }
    for (Object& part : findIn(request.frame.picture, parent.box, request.frame.workers)) {
      part.parent = index;
      part.state = parent.state;
      findings.objects.push_back(std::move(part));
    }
  }
  findings.coverage.merge(coverage);
  return findings;
}

std::vector<Object> PartDetector::findIn(const Picture& picture, const BoxF& parent,
                                         Workers& workers) {
  const BoxF area = intersection(parent, BoxF::of(picture.size()));
  if (area.width < 1 || area.height < 1)
    return {};
  const float zoom =
      std::min(kPatchSide / float(std::sqrt(area.area())), kLongestPatchSide / area.longerSide());
  const Size size{int(std::ceil(area.width * zoom)), int(std::ceil(area.height * zoom))};
  patch_.resize(size);
  picture.sampleLuma(area, patch_);

  const Pyramid pyramid{size, kScaleFactor};
  const std::vector<ScanJob> jobs = exactScanJobs(objectClass_, pyramid);
  std::vector<Object> parts = objectsOf(
      objectClass_, jobs, scanner_.scan(patch_.plane(), jobs, workers), pyramid, minNeighbors_);
  const float across = area.width / float(size.width);
  const float down = area.height / float(size.height);
  for (Object& part : parts) {
    part.box = {area.x + part.box.x * across, area.y + part.box.y * down, part.box.width * across,
                part.box.height * down};
  }
  return parts;
}

}  // namespace spot::cascade_detector
