// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/diagnostics.h"

#include <array>

#include "base/box_text.h"
#include "render/sprites.h"

namespace spot::render {

void showChange(const Canvas& canvas, const background::Motion& motion,
                std::vector<Layer>& layers) {
  constexpr Color kChanged = 0x90FF3048;
  if (motion.changedIn(Box::of(motion.size)) == 0)
    return;
  const bool blocks = motion.mask.empty();
  const LumaPlane change = blocks ? motion.counts : motion.mask;
  const int side = blocks ? background::Motion::kBlockSide : 1;
  std::array<std::uint32_t, 256> shades{};
  for (size_t count = 0; count < shades.size(); ++count)
    shades[count] = premultiplied(kChanged, std::min(float(count) / float(side * side), 1.0F));

  const Size size = canvas.size();
  std::vector<int> columns(size.width);
  for (int x = 0; x < size.width; ++x)
    columns[x] = x * motion.size.width / size.width / side;
  Sprite sprite(size);
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* const row = change.row(y * motion.size.height / size.height / side);
    std::ranges::transform(columns, sprite.row(y), [&](int x) { return shades[row[x]]; });
  }
  layers.push_back(canvas.place(canvas.toFrame(std::move(sprite)), Box::of(size)));
}

void showSearched(const Canvas& canvas, const Scene& scene, std::vector<Layer>& layers) {
  const Tint tint(0x383C8CFF, canvas.frameSize().width);
  for (const LabelCoverage& searched : scene.coverage.labels) {
    for (const BoxF& area : searched.areas) {
      if (wellFormed(area))
        layers.push_back(tint.over(intersection(rounded(area), Box::of(canvas.frameSize()))));
    }
  }
}

void showParticles(const Canvas& canvas, const Scene& scene, std::vector<Layer>& layers) {
  const float radius = std::max(canvas.shortSide() / 500, 1.0F);
  const Layer dot = stroke({}, {}, radius, canvas.frameAspect(), 0xE050FF78);
  for (const PointF particle : scene.particles) {
    if (BoxF::of(canvas.frameSize()).contains(particle))
      layers.push_back(layerOf(dot.owner, dot.x + int(particle.x), dot.y + int(particle.y)));
  }
}

}  // namespace spot::render
