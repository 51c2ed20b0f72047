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

/// The samples that the oval touches in each row of `part`.
void findChords(const BoxF& oval, const ChannelSamples& channel, const Box& part, RowRun* chords) {
  const auto pitch = float(channel.pitch().width);
  const float center = (oval.center().x - float(channel.pixelColumn(0))) / pitch;
  const float radius = oval.width / 2 / pitch;
  const auto column = [left = float(part.x), right = float(part.right())](float at) {
    return int(std::min(std::max(at, left), right));
  };
  for (int row = 0; row < part.height; ++row) {
    const float down = radiiDown(oval, channel, part.y + row);
    const float half = std::sqrt(std::max(1 - down * down, 0.0F)) * radius;
    chords[row] = {column(center - half), column(down > 1 ? center - half : center + half + 1)};
  }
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
  const Box bounds = intersection(block, blockUnder(mask.area, channel));
  const auto write = [&](const Box& part, std::span<const RowRun> runs) {
    if (!part.empty())
      channel.write(
          part, samples.part({part.x - block.x, part.y - block.y, part.width, part.height}), runs);
  };
  if (mask.shape == Shape::Box)
    return write(bounds, {});

  constexpr int kBatch = 128;
  std::array<RowRun, kBatch> chords;
  for (int top = bounds.y; top < bounds.bottom(); top += kBatch) {
    const Box part{bounds.x, top, bounds.width, std::min(kBatch, bounds.bottom() - top)};
    findChords(mask.area, channel, part, chords.data());
    write(part, std::span(chords).first(part.height));
  }
}

}  // namespace spot::redaction
