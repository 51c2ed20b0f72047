// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/skin.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace spot::cascade_detector {
namespace {

constexpr Size kGrid{6, 6};
constexpr float kMonochromeSpread = 0.8F;

struct Tint {
  float blue = 0;
  float red = 0;
  float spread = 0;

  float saturation() const { return std::hypot(blue, red); }
  /// How far past orange, towards green.
  float yellow() const { return -blue - 1.3F * red; }
};

Tint tintOf(const Picture& picture, const BoxF& area, Chroma& chroma) {
  constexpr float kCount = kGrid.width * kGrid.height;
  picture.sampleChroma(area, kGrid, chroma);
  int squares = 0;
  const auto mean = [&](const Image<std::uint8_t>& plane) {
    int sum = 0;
    for (int y = 0; y < kGrid.height; ++y) {
      for (const int level : std::span(plane.row(y), kGrid.width)) {
        sum += level - 128;
        squares += (level - 128) * (level - 128);
      }
    }
    return float(sum) / kCount;
  };
  Tint tint{mean(chroma.blue), mean(chroma.red)};
  tint.spread = std::sqrt(
      std::max(float(squares) / kCount - tint.blue * tint.blue - tint.red * tint.red, 0.F));
  return tint;
}

}  // namespace

Skin skinOf(const Picture& picture, const BoxF& box, float brightness) {
  Chroma chroma;
  const PointF cheeks{box.center().x, box.center().y + 0.08F * box.height};
  const Tint face =
      tintOf(picture, boxAround(cheeks, 0.55F * box.width, 0.55F * box.height), chroma);
  const Tint around = tintOf(picture, box.grown(box.width, box.height), chroma);
  // Black-and-white footage often has a cast, but the same one everywhere.
  if (std::max(face.spread, around.spread) < kMonochromeSpread)
    return {.monochrome = true};

  const float unit = std::max(brightness, 30.F) / 10;
  const float redder = std::clamp((face.red - around.red) / unit, -0.6F, 0.7F);
  const float yellower =
      std::clamp(std::min(face.yellow(), face.yellow() - around.yellow()) / unit, 0.F, 1.F);
  const float patchiness = face.spread / (face.saturation() + 0.3F * unit) - 0.35F;
  return {redder, yellower, patchiness};
}

}  // namespace spot::cascade_detector
