// SPDX-License-Identifier: LGPL-2.1-or-later
// Real pictures in grey, to be moved and lit on purpose, and a segmenter to show them to.
#pragma once

#include <opencv2/imgproc.hpp>
#include <vector>

#include "background/moving_objects.h"
#include "background/segmenter.h"
#include "support/footage.h"

namespace spot::background {

using Shots = std::vector<cv::Mat>;

inline LumaPlane planeOf(const cv::Mat& mat) {
  return {mat.data, mat.cols, mat.rows, std::ptrdiff_t(mat.step)};
}

/// Full-range, and the reader's own.
inline Shots lumaOf(const char* sample, const test::ClipOptions& options) {
  Shots shots;
  for (test::OwnedFrame& frame : test::readClip(test::samplePath(sample), options).frames) {
    const Plane<std::uint8_t> luma = frame.plane(0);
    const bool limited = frame.frame().range == Range::Limited;
    cv::Mat(luma.height, luma.width, CV_8U, luma.data, luma.stride)
        .convertTo(shots.emplace_back(), CV_8U, limited ? 255.0 / 219 : 1, limited ? -18.6 : 0);
  }
  return shots;
}

inline const Shots& cartoon() {
  static const Shots shots = lumaOf("Megamind.avi", {.first = 2, .size = {360, 264}});
  return shots;
}

inline const cv::Mat& campus() {
  static const cv::Mat picture = lumaOf("vtest.avi", {.frames = 1}).at(0);
  return picture;
}

inline cv::Mat lit(const cv::Mat& picture, double gain, double offset = 0) {
  cv::Mat result;
  picture.convertTo(result, CV_8U, gain, offset);
  return result;
}

inline cv::Mat grainy(const cv::Mat& picture, int strength, cv::RNG& random) {
  cv::Mat grain(picture.size(), CV_8S);
  random.fill(grain, cv::RNG::UNIFORM, -strength, strength + 1);
  cv::Mat result;
  cv::add(picture, grain, result, cv::noArray(), CV_8U);
  return result;
}

class Camera {
 public:
  explicit Camera(BackgroundMode mode = BackgroundMode::Change) : mode_(mode) {}

  Motion show(const cv::Mat& picture, int times = 1, Duration period = kNominalFramePeriod) {
    Motion motion;
    while (times-- > 0) {
      motion = segmenter.analyze(planeOf(picture), Range::Full, period, {.mode = mode_});
    }
    return motion;
  }

  std::vector<Box> boxes() {
    std::vector<Box> boxes;
    for (const Object& object : segmenter.movingObjects(kLeastObjectShare))
      boxes.push_back(rounded(object.box));
    return boxes;
  }

  Segmenter segmenter;

 private:
  BackgroundMode mode_;
};

}  // namespace spot::background
