// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/exact_scan.h"

#include <algorithm>
#include <cmath>

#include "cascade/grouping.h"
#include "cascade_detector/evidence.h"

namespace spot::cascade_detector {

std::vector<Level> Pyramid::levels(const Cascade& cascade, float framing) const {
  const auto window = [&](int object) {
    const auto side = int(std::lround(float(object) / framing));
    return Size{side, side};
  };
  return cascade::pyramidLevels(picture, cascade.window(), scaleFactor, window(sizes.least),
                                window(sizes.most));
}

std::vector<ScanJob> exactScanJobs(const ObjectClass& objectClass, const Pyramid& pyramid) {
  std::vector<ScanJob> jobs;
  for (const Variant& variant : objectClass.variants) {
    if (!variant.verifier)
      std::ranges::move(cascade::fullScanJobs(variant.cascade, pyramid.levels(variant.cascade)),
                        std::back_inserter(jobs));
  }
  return jobs;
}

bool sameObject(const BoxF& a, const BoxF& b) {
  constexpr double kLeastOverlap = 0.3;
  constexpr double kLeastShareOfSmaller = 0.6;
  return iou(a, b) > kLeastOverlap || overlapCoefficient(a, b) > kLeastShareOfSmaller;
}

std::vector<Object> objectsOf(const ObjectClass& objectClass, std::span<const ScanJob> jobs,
                              std::span<const Hit> hits, const Pyramid& pyramid, int minNeighbors) {
  struct Found {
    cascade::Group group;
    int support = 0;  ///< Hits of all variants.
  };
  std::vector<Found> found;
  std::vector<Hit> own;
  for (const Variant& variant : objectClass.variants) {
    own.clear();
    std::ranges::copy_if(hits, std::back_inserter(own),
                         [&](const Hit& hit) { return jobs[hit.job].cascade == &variant.cascade; });
    // Raw hits are given as they are.
    const auto ofOtherVariants = minNeighbors > 0 ? std::ssize(found) : 0;
    for (const cascade::Group& group : cascade::groupHits(own, minNeighbors, pyramid.picture)) {
      const auto end = found.begin() + ofOtherVariants;
      const auto same = std::find_if(found.begin(), end, [&](const Found& other) {
        return sameObject(toFloat(other.group.box), toFloat(group.box));
      });
      if (same == end) {
        found.push_back({group, group.neighbors});
        continue;
      }
      same->support += group.neighbors;
      if (group.neighbors > same->group.neighbors)
        same->group = group;
    }
  }

  std::vector<Object> objects;
  objects.reserve(found.size());
  for (const auto& [group, support] : found)
    objects.push_back(
        {toFloat(group.box), objectClass.label, confidenceOfHits(support, pyramid.scaleFactor)});
  return objects;
}

}  // namespace spot::cascade_detector
