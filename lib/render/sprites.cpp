// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/sprites.h"

#include <algorithm>
#include <cmath>

namespace spot::render {
namespace {

/// How much of a pixel a shape covers, from the distance of its centre outside the shape.
float coverageAt(float distance) { return std::clamp(0.5F - distance, 0.0F, 1.0F); }

float length(float x, float y) { return std::sqrt(x * x + y * y); }

}  // namespace

std::uint32_t premultiplied(Color color, float coverage) {
  const auto alpha = std::uint32_t(float(color >> 24) * coverage);
  const auto scaled = [&](int shift) { return ((color >> shift & 0xFF) * alpha + 127) / 255; };
  return alpha << 24 | scaled(16) << 16 | scaled(8) << 8 | scaled(0);
}

Layer layerOf(SharedSprite sprite, int x, int y, float opacity) {
  const SpriteView pixels = sprite->plane();
  return {std::move(sprite), pixels, x, y, opacity};
}

Tint::Tint(Color color, int frameWidth) {
  Sprite row({frameWidth, 1});
  std::fill_n(row.row(0), frameWidth, premultiplied(color));
  row_ = std::make_shared<Sprite>(std::move(row));
}

Layer Tint::over(const Box& box) const {
  return {row_, {row_->row(0), box.width, box.height, 0}, box.x, box.y};
}

Outline::Outline(Color color, int thickness, float pixelAspect, int frameWidth) {
  constexpr float kEdgeOpacity = 90;
  const auto line = float(thickness);
  const float radius = 2 * line + 2;
  const auto columns = [&](float rows) { return int(std::ceil(rows / pixelAspect)); };
  corner_ = {columns(radius), int(radius)};
  side_ = columns(line + 2);

  // The corners, with a frame's width of straight line and one row of the sides between them.
  Sprite sprite({frameWidth + 2 * corner_.width, 2 * corner_.height + 1});
  const Size size = sprite.size();
  for (int y = 0; y < size.height; ++y) {
    const float down = std::max(radius - 0.5F - float(std::min(y, size.height - 1 - y)), 0.0F);
    std::uint32_t* const row = sprite.row(y);
    for (int x = 0; x <= corner_.width; ++x) {
      const float across = std::max(radius - (float(x) + 0.5F) * pixelAspect, 0.0F);
      const float outside = std::abs(radius - length(across, down) - 1 - line / 2) - line / 2;
      const float edge = kEdgeOpacity * (coverageAt(outside - 1) - coverageAt(outside));
      row[x] = row[size.width - 1 - x] =
          premultiplied(color, coverageAt(outside)) + (std::uint32_t(edge) << 24);
    }
    std::fill(row + corner_.width, row + size.width - corner_.width, row[corner_.width]);
  }
  sprite_ = std::make_shared<Sprite>(std::move(sprite));
}

void Outline::addTo(std::vector<Layer>& layers, const Box& box) const {
  const SpriteView all = sprite_->plane();
  const int cornerWidth = std::min(corner_.width, box.width / 2);
  const int cornerHeight = std::min(corner_.height, box.height / 2);
  const int side = std::min(side_, cornerWidth);
  // Each band of rows is a piece from the sprite's left end and a piece from its right end.
  const auto addBand = [&](int row, int y, int height, std::ptrdiff_t stride, int left, int right) {
    layers.push_back({sprite_, {all.row(row), left, height, stride}, box.x, y});
    layers.push_back({sprite_,
                      {all.row(row) + all.width - right, right, height, stride},
                      box.right() - right,
                      y});
  };
  addBand(0, box.y, cornerHeight, all.stride, box.width - cornerWidth, cornerWidth);
  addBand(corner_.height, box.y + cornerHeight, box.height - 2 * cornerHeight, 0, side, side);
  addBand(all.height - cornerHeight, box.bottom() - cornerHeight, cornerHeight, all.stride,
          box.width - cornerWidth, cornerWidth);
}

Layer stroke(PointF from, PointF to, float radius, float pixelAspect, Color color) {
  const Box box = covering(boxSpanning(from, to).grown(radius / pixelAspect, radius));
  const PointF along{(to.x - from.x) * pixelAspect, to.y - from.y};
  const float inverse = 1 / std::max(along.x * along.x + along.y * along.y, 1e-6F);
  auto sprite = std::make_shared<Sprite>(Size{box.width, box.height});
  for (int y = 0; y < box.height; ++y) {
    for (int x = 0; x < box.width; ++x) {
      const PointF p{(float(box.x + x) + 0.5F - from.x) * pixelAspect,
                     float(box.y + y) + 0.5F - from.y};
      const float t = std::clamp((p.x * along.x + p.y * along.y) * inverse, 0.0F, 1.0F);
      const float coverage = coverageAt(length(p.x - t * along.x, p.y - t * along.y) - radius);
      sprite->row(y)[x] = coverage > 0 ? premultiplied(color, coverage) : 0;
    }
  }
  return layerOf(std::move(sprite), box.x, box.y);
}

Sprite turned(SpriteView upright, Orientation orientation) {
  Sprite sprite(orientation.transpose ? Size{upright.height, upright.width} : upright.size());
  const Plane<std::uint32_t> out = sprite.plane();
  for (int y = 0; y < upright.height; ++y) {
    const int row = orientation.mirrorY ? upright.height - 1 - y : y;
    for (int x = 0; x < upright.width; ++x) {
      const int column = orientation.mirrorX ? upright.width - 1 - x : x;
      (orientation.transpose ? out.at(row, column) : out.at(column, row)) = upright.at(x, y);
    }
  }
  return sprite;
}

}  // namespace spot::render
