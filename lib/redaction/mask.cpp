// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/mask.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spot::redaction {
namespace {

float radiiTo(int from, int to, float center, float diameter) {
  return std::max({float(from) - center, center - float(to), 0.0F}) * 2 / diameter;
}

/// The samples of row `y` of `bounds` that the oval touches.
Box chord(const BoxF& oval, const ChannelSamples& channel, const Box& bounds, int y) {
  const float down = radiiDown(oval, channel, y);
  if (down > 1)
    return {};
  const float half = std::sqrt(1 - down * down) * oval.width / 2;
  const float center = oval.center().x - float(channel.pixelColumn(0));
  const auto column = [&](float pixel) {
    return int(std::clamp(pixel / float(channel.pitch().width), 0.0F, float(bounds.right())));
  };
  return intersection(Box::between(column(center - half), y, column(center + half) + 1, y + 1),
                      bounds);
}

}  // namespace

Box blockUnder(const BoxF& area, const ChannelSamples& channel) {
  return channel.blockOf(covering(intersection(area, BoxF::of({kLongestSide, kLongestSide}))));
}

float radiiAcross(const BoxF& oval, const ChannelSamples& channel, int x) {
  return radiiTo(channel.pixelColumn(x), channel.pixelColumn(x + 1), oval.center().x, oval.width);
}

float radiiDown(const BoxF& oval, const ChannelSamples& channel, int y) {
  const auto [first, last] = channel.pixelRows(y);
  return radiiTo(first, last + 1, oval.center().y, oval.height);
}

void writeWithin(const Mask& mask, const ChannelSamples& channel, const Box& block,
                 Plane<const std::uint16_t> samples) {
  const auto write = [&](const Box& part) {
    if (!part.empty())
      channel.write(part,
                    samples.part({part.x - block.x, part.y - block.y, part.width, part.height}));
  };
  const Box bounds = intersection(block, blockUnder(mask.area, channel));
  if (mask.shape == Shape::Box)
    return write(bounds);

  Box strip;  // Rows with the same chord.
  for (int y = bounds.y; y < bounds.bottom(); ++y) {
    const Box row = chord(mask.area, channel, bounds, y);
    if (row.x == strip.x && row.width == strip.width)
      ++strip.height;
    else
      write(std::exchange(strip, row));
  }
  write(strip);
}

}  // namespace spot::redaction
