// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV's cascade detector: the reference in tests, and the peer in benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <string>
#include <vector>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/xobjdetect.hpp>
#else
#include <opencv2/objdetect.hpp>
#endif

#include "cascade/grouping.h"
#include "cascade/scanner.h"

namespace spot::test {

/// All of Debian's opencv-data.
inline constexpr std::array kStockCascades{
    "eye",
    "eye_tree_eyeglasses",
    "frontalcatface",
    "frontalcatface_extended",
    "frontalface_alt",
    "frontalface_alt2",
    "frontalface_alt_tree",
    "frontalface_default",
    "fullbody",
    "lefteye_2splits",
    CV_VERSION_MAJOR < 5 ? "licence_plate_rus_16stages" : "license_plate_rus_16stages",
    "lowerbody",
    "profileface",
    "righteye_2splits",
    "russian_plate_number",
    "smile",
    "upperbody",
    "lbpcascade_frontalcatface",
    "lbpcascade_frontalface",
    "lbpcascade_frontalface_improved",
    "lbpcascade_profileface",
    "lbpcascade_silverware",
};

/// The arguments of detectMultiScale, with stock facedetect's values.
struct DetectOptions {
  double scaleFactor = 1.25;
  int minNeighbors = 3;
  Size minSize = {30, 30};
  Size maxSize = {};
};

/// x, y, width, height and the count of neighbours; a list of them is sorted.
using Detection = std::array<int, 5>;

inline cv::Mat toMat(LumaPlane plane) {
  return {plane.height, plane.width, CV_8U, const_cast<std::uint8_t*>(plane.data),
          size_t(plane.stride)};
}

inline std::vector<Detection> toDetections(const std::vector<cv::Rect>& boxes,
                                           const std::vector<int>& neighbors) {
  std::vector<Detection> found;
  found.reserve(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i)
    found.push_back({boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height, neighbors[i]});
  std::sort(found.begin(), found.end());
  return found;
}

inline std::vector<Detection> toDetections(const std::vector<cascade::Group>& groups) {
  std::vector<Detection> found;
  found.reserve(groups.size());
  for (const auto& [box, neighbors, margin] : groups)
    found.push_back({box.x, box.y, box.width, box.height, neighbors});
  std::sort(found.begin(), found.end());
  return found;
}

inline std::vector<Detection> detectWithOpenCv(cv::CascadeClassifier& peer, LumaPlane picture,
                                               const DetectOptions& options) {
  std::vector<cv::Rect> boxes;
  std::vector<int> neighbors;
  peer.detectMultiScale(toMat(picture), boxes, neighbors, options.scaleFactor, options.minNeighbors,
                        0, {options.minSize.width, options.minSize.height},
                        {options.maxSize.width, options.maxSize.height});
  return toDetections(boxes, neighbors);
}

inline std::vector<cascade::ScanJob> scanJobsFor(const cascade::Cascade& cascade, Size picture,
                                                 const DetectOptions& options) {
  return cascade::fullScanJobs(
      cascade, cascade::pyramidLevels(picture, cascade.window(), options.scaleFactor,
                                      options.minSize, options.maxSize));
}

inline std::vector<Detection> detect(cascade::Scanner& scanner, Workers& workers,
                                     const cascade::Cascade& cascade, LumaPlane picture,
                                     const DetectOptions& options) {
  const auto& hits = scanner.scan(picture, scanJobsFor(cascade, picture.size(), options), workers);
  return toDetections(cascade::groupHits(hits, options.minNeighbors, picture.size()));
}

}  // namespace spot::test
