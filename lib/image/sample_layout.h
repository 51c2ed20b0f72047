// SPDX-License-Identifier: LGPL-2.1-or-later
// Where a frame's samples are, for the code that reads them one at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "image/frame.h"

namespace spot {

/// The top eight bits of a sample start at bit `shift` of the 16 bits at byte `offset` of its row.
struct SamplePlace {
  std::ptrdiff_t offset = 0;
  int shift = 0;
};

/// Which of a v210 row's 10-bit fields holds a channel's `x`th sample. They run U Y V Y, three to a
/// word.
constexpr int v210Field(int channel, int x) {
  return channel == 0 ? 2 * x + 1 : 4 * x + 2 * (channel - 1);
}

constexpr SamplePlace v210Place(int channel, int x) {
  const int index = v210Field(channel, x);
  return {index / 3 * 4 + index % 3, index % 3 * 2 + 2};
}

/// Unpacks one channel from the 16 bytes of six pixels: a shuffle by `spread` gives each sample's
/// two bytes a word, and a multiply by `lift` moves its top eight bits into the high byte.
struct V210Group {
  static constexpr int kBytes = 16;

  alignas(kBytes) std::uint8_t spread[kBytes]{};
  alignas(kBytes) std::uint16_t lift[kBytes / 2]{};
  int samples;

  explicit constexpr V210Group(int channel) : samples(channel == 0 ? 6 : 3) {
    for (int x = 0; x < samples; ++x) {
      const SamplePlace place = v210Place(channel, x);
      spread[2 * x] = std::uint8_t(place.offset);
      spread[2 * x + 1] = std::uint8_t(place.offset + 1);
      lift[x] = std::uint16_t(256 >> place.shift);
    }
  }
};

inline constexpr V210Group kV210Groups[] = {V210Group(0), V210Group(1), V210Group(2)};

/// Of the `x`th sample in a row of a channel.
inline SamplePlace samplePlace(const Frame& frame, int channel, int x) {
  if (frame.storage != Storage::V210)
    return {std::ptrdiff_t(x) * frame.channels[channel].step, frame.shift + frame.depth - 8};
  return v210Place(channel, x);
}

inline std::uint8_t topByte(const std::uint8_t* at, int shift) {
  return std::uint8_t((at[0] | at[1] << 8) >> shift);
}

/// Evenly spaced stored rows or columns: first, first + step and so on.
struct Lines {
  int first = 0;
  int step = 1;
  int count = 0;

  /// The fractional index of the line whose centre is at stored coordinate `position`.
  double indexAt(double position) const { return (position - 0.5 - first) / step; }
};

/// The lines of a channel subsampled by `shift` that hold stored pixels [begin, end) of `field`.
inline Lines linesOf(int begin, int end, int shift, Field field = Field::Both) {
  const int first = begin >> shift;
  const int last = (end - 1) >> shift;
  if (field == Field::Both || first == last)
    return {first, 1, last - first + 1};
  const int firstOfField = first + ((first ^ int(field == Field::Bottom)) & 1);
  return {firstOfField, 2, (last - firstOfField) / 2 + 1};
}

/// The weights of R, G and B in luma, summing to 256.
inline std::array<int, 3> lumaWeights(Matrix matrix) {
  const int red = int(std::lround(matrix.red * 256));
  const int blue = int(std::lround(matrix.blue * 256));
  return {red, 256 - red - blue, blue};
}

}  // namespace spot
