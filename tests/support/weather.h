// SPDX-License-Identifier: LGPL-2.1-or-later
// Made-up weather, light and walkers, on grey pictures.
#pragma once

#include <cmath>
#include <functional>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <string>
#include <utility>
#include <vector>

namespace spot::test {

/// Gives a scene as it looks at a time in seconds. Times must not go back.
using Weather = std::function<cv::Mat(const cv::Mat& scene, double time)>;

/// Bits of fraction in the coordinates that OpenCV draws at.
inline constexpr int kDrawShift = 4;
inline cv::Point drawnAt(cv::Point2d point) { return point * (1 << kDrawShift); }

/// `density` is in streaks to a million pixels. Each frame has others.
inline Weather rain(int seed, double density, int width) {
  return [=, random = cv::RNG(seed)](const cv::Mat& scene, double) mutable -> cv::Mat {
    cv::Mat streaks = cv::Mat::zeros(scene.size(), CV_8U);
    for (int i = 0; i < density * double(scene.total()) / 1e6; ++i) {
      const cv::Point top(random.uniform(0, scene.cols), random.uniform(0, scene.rows));
      const int length = random.uniform(15, 45);
      cv::line(streaks, top, top + cv::Point(length / 6, length), 90, width, cv::LINE_AA);
    }
    return scene * 0.5 + streaks;
  };
}

/// Flakes that flutter down, the largest at `velocity` in pixels a second.
inline Weather snow(int seed, double density, double largestRadius, cv::Point2d velocity) {
  return [=](const cv::Mat& scene, double time) {
    cv::RNG random(seed);
    cv::Mat picture = scene * 0.7;
    for (int i = 0; i < density * double(scene.total()) / 1e6; ++i) {
      const double nearness = 0.25 + 0.75 * std::pow(random.uniform(0., 1.), 2);
      cv::Point2d at = velocity * nearness * time;
      at.x += 6 * nearness * std::sin(3 * time + i);
      at.x = std::fmod(at.x + random.uniform(1., 2.) * scene.cols, scene.cols);
      at.y = std::fmod(at.y + random.uniform(1., 2.) * scene.rows, scene.rows);
      cv::circle(picture, drawnAt(at), int(nearness * largestRadius * (1 << kDrawShift)), 230,
                 cv::FILLED, cv::LINE_AA, kDrawShift);
    }
    return picture;
  };
}

/// After two seconds a lamp lights the middle of the scene, surfaces reflect it in their own ways,
/// and the exposure settles from `firstGain` over a second.
inline Weather infrared(int seed, double firstGain) {
  return [=, lit = cv::Mat()](const cv::Mat& scene, double time) mutable -> cv::Mat {
    if (lit.empty()) {
      const double phase = cv::RNG(seed).uniform(0., 6.);
      cv::Mat surfaces;
      cv::medianBlur(scene, surfaces, 5);
      lit = scene.clone();
      lit.forEach<std::uint8_t>([&](std::uint8_t& level, const int* at) {
        const double off = std::hypot(1. * at[0] / scene.rows - 0.5, 1. * at[1] / scene.cols - 0.5);
        const double reflected = 1 + 0.4 * std::sin(surfaces.at<std::uint8_t>(at) / 25. + phase);
        level = cv::saturate_cast<std::uint8_t>(level * reflected * (1.2 - 1.5 * off * off));
      });
    }
    if (time < 2)
      return scene * 0.5;
    return lit * std::lerp(firstGain, 1.0, std::min(time - 2, 1.0));
  };
}

/// An exposure that swings by `share` of itself, `rate` times a second.
inline Weather hunting(double share, double rate) {
  return [=](const cv::Mat& scene, double time) -> cv::Mat {
    return scene * (1 + share * std::sin(2 * std::numbers::pi * rate * time));
  };
}

/// What must raise no alarm, by name.
inline std::vector<std::pair<std::string, Weather>> allWeathers(int seed) {
  return {{"calm", hunting(0, 0)},
          {"rain", rain(seed, 70, 1)},
          {"downpour", rain(seed, 500, 2)},
          {"slow snow", snow(seed, 300, 5, {8, 60})},
          {"thick snow", snow(seed, 1500, 4, {30, 200})},
          {"blown snow", snow(seed, 500, 5, {150, 50})},
          {"infrared, from bright", infrared(seed, 2.5)},
          {"infrared, from dark", infrared(seed, 0.3)},
          {"slow hunting", hunting(0.4, 0.4)},
          {"fast hunting", hunting(0.25, 2)}};
}

/// Someone who walks to the right, or with a negative `pace` to the left.
struct Walker {
  cv::Point2d start;  ///< Of the middle of the body.
  double height = 20;
  int contrast = -50;  ///< In levels.
  double pace = 0.8;   ///< In heights a second.

  cv::Point2d placeAt(double time) const { return start + cv::Point2d(pace * height * time, 0); }

  /// Adds the contrast, so that the weather stays in front.
  cv::Mat drawnOn(const cv::Mat& scene, double time) const {
    cv::Mat picture = scene.clone();
    const cv::Point2d middle = placeAt(time);
    const cv::Point2d reach(height, height);
    const cv::Rect near = cv::Rect(middle - reach, middle + reach) & cv::Rect({}, scene.size());
    if (near.empty())
      return picture;
    // Finer than the picture, since OpenCV's smooth outlines are a pixel too wide.
    constexpr int kFiner = 4;
    cv::Mat figure = cv::Mat::zeros(near.size() * kFiner, CV_8U);
    const auto stroke = [&](cv::Point2d from, cv::Point2d to, double width) {
      const cv::Point2d origin = middle - cv::Point2d(near.tl());
      cv::line(figure, (origin + from * height) * kFiner, (origin + to * height) * kFiner,
               std::abs(contrast), int(width * height * kFiner));
    };
    const double stride = 0.2 * std::sin(7 * pace * time);
    stroke({0, -0.43}, {0, -0.4}, 0.14);
    stroke({0, -0.22}, {0, -0.02}, 0.28);
    stroke({0, 0}, {stride, 0.44}, 0.13);
    stroke({0, 0}, {-stride, 0.44}, 0.13);
    cv::resize(figure, figure, near.size(), 0, 0, cv::INTER_AREA);
    cv::scaleAdd(figure, contrast < 0 ? -1 : 1, picture(near), picture(near));
    return picture;
  }
};

}  // namespace spot::test
