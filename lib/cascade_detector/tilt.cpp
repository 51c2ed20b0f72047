// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/tilt.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace spot::cascade_detector {

PointF Tilt::applied(PointF offset) const {
  const float radians = float(steps) * kDegreesInStep * std::numbers::pi_v<float> / 180;
  return {offset.x * std::cos(radians) - offset.y * std::sin(radians),
          offset.x * std::sin(radians) + offset.y * std::cos(radians)};
}

LumaPlane Tilt::righted(LumaPlane picture, Image<std::uint8_t>& memory) const {
  if (steps == 0)
    return picture;
  constexpr int kOne = 1 << 16;
  const PointF unit = applied({kOne, 0});
  const auto cosine = int(std::lround(unit.x));
  const auto sine = int(std::lround(unit.y));
  const int lastX = picture.width - 1;
  const int lastY = picture.height - 1;
  memory.resize(picture.size());
  for (int y = 0; y < picture.height; ++y) {
    int fromX = (lastX * (kOne - cosine) + lastY * sine) / 2 - y * sine;
    int fromY = (lastY * (kOne - cosine) - lastX * sine) / 2 + y * cosine;
    for (std::uint8_t& luma : std::span(memory.row(y), picture.width)) {
      const int x256 = std::clamp(fromX, 0, lastX * kOne - 1) >> 8;
      const int y256 = std::clamp(fromY, 0, lastY * kOne - 1) >> 8;
      const std::uint8_t* above = &picture.at(x256 >> 8, y256 >> 8);
      const auto across = [&](const std::uint8_t* at) {
        return at[0] * 256 + (at[1] - at[0]) * (x256 & 255);
      };
      const int upper = across(above);
      const int lower = across(above + picture.stride);
      luma = std::uint8_t((upper * 256 + (lower - upper) * (y256 & 255) + kOne / 2) >> 16);
      fromX += cosine;
      fromY += sine;
    }
  }
  return memory.plane();
}

}  // namespace spot::cascade_detector
