// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/mask.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spot::redaction {
namespace {

float radiiTo(int from, int to, float center, float diameter) {
  return std::max({float(from) - center, center - float(to), 0.0F}) * 2 / diameter;
}

/// A batch of rows, whose square roots do not then wait for one another.
struct Chords {
  static constexpr int kRows = 32;

  /// The samples that the oval touches in the rows of `bounds` from `top` on.
  Chords(const BoxF& oval, const ChannelSamples& channel, const Box& bounds, int top) {
    std::array<float, kRows> down{};
    for (int row = 0; row < std::min(kRows, bounds.bottom() - top); ++row)
      down[row] = radiiDown(oval, channel, top + row);
    const auto pitch = float(channel.pitch().width);
    const float center = (oval.center().x - float(channel.pixelColumn(0))) / pitch;
    const float radius = oval.width / 2 / pitch;
    const auto left = float(bounds.x), right = float(bounds.right());
    for (int row = 0; row < kRows; ++row) {
      const float square = 1 - down[row] * down[row];
      const float half = square < 0 ? -1 : std::sqrt(std::abs(square)) * radius;
      from[row] = int(std::min(std::max(center - half, left), right));
      to[row] = int(std::min(std::max(center + half + 1, left), right));
    }
  }

  std::array<int, kRows> from{};
  std::array<int, kRows> to{};
};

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

  for (int top = bounds.y; top < bounds.bottom(); top += Chords::kRows) {
    const Chords chords(mask.area, channel, bounds, top);
    for (int row = 0; row < std::min(Chords::kRows, bounds.bottom() - top); ++row)
      write(Box::between(chords.from[row], top + row, chords.to[row], top + row + 1));
  }
}

}  // namespace spot::redaction
