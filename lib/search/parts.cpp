// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/parts.h"

#include <algorithm>
#include <cmath>

#include "search/detection.h"

namespace spot::search {
namespace {

/// The patch has this side if it is square, so a 20 px window finds parts from a sixth of it up.
constexpr float kPatchSide = 120;
constexpr float kLongestPatchSide = 4 * kPatchSide;
constexpr double kScaleFactor = 1.1;

}  // namespace

std::vector<Object> PartFinder::find(const Kind& kind, const Picture& picture, const BoxF& parent,
                                     int minNeighbors, Workers& workers) {
  const BoxF area = intersection(parent, BoxF::of(picture.size()));
  if (area.width < 1 || area.height < 1)
    return {};
  const float zoom = std::min(kPatchSide / float(std::sqrt(area.area())),
                              kLongestPatchSide / std::max(area.width, area.height));
  const Size size{int(std::ceil(area.width * zoom)), int(std::ceil(area.height * zoom))};
  patch_.resize(size);
  picture.sampleLuma(area, patch_);

  const Pyramid pyramid{size, kScaleFactor};
  const std::vector<cascade::ScanJob> jobs = exactScanJobs(kind, pyramid);
  std::vector<Object> parts =
      objectsOf(kind, jobs, scanner_.scan(patch_.plane(), jobs, workers), pyramid, minNeighbors);
  const float across = area.width / float(size.width);
  const float down = area.height / float(size.height);
  for (Object& part : parts) {
    part.box = {area.x + part.box.x * across, area.y + part.box.y * down, part.box.width * across,
                part.box.height * down};
  }
  return parts;
}

}  // namespace spot::search
