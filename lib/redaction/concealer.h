// SPDX-License-Identifier: LGPL-2.1-or-later
// Blurs, pixelates or fills areas of a frame in place.
#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/plane.h"
#include "image/samples.h"
#include "render/sprites.h"

namespace spot::redaction {

enum class Concealment { Blur, Pixelate, Fill };

/// Something to hide.
struct Region {
  BoxF area;    ///< All of it is hidden in full. A blur's soft edge lies outside.
  BoxF object;  ///< What is in the area. Its size sets how coarse the result is.
};

struct ConcealStyle {
  Concealment kind = Concealment::Blur;
  int blocks = 4;           ///< How many values are left along the object's longer side.
  render::Color color = 0;  ///< For filling. Its alpha is ignored: nothing may show through.
};

/// Blur and pixelation both keep only the means of a coarse grid, so neither can be sharpened back,
/// and both cost the same for any strength.
class Concealer {
 public:
  /// Boxes must be finite.
  void conceal(const Frame& frame, std::span<const Region> regions, const ConcealStyle& style);

 private:
  /// The cells along one side of a block: where each starts, in samples, and where the last ends.
  using Borders = std::vector<int>;

  void concealOne(const Frame& frame, const Region& region, const ConcealStyle& style);
  void fill(const ChannelSamples& channel, const Box& block, render::Color color);
  /// Reads the block into samples_, and its cells' means into means_.
  void average(const ChannelSamples& channel, const Box& block);
  void pixelate(const ChannelSamples& channel, const Box& block);
  void blur(const ChannelSamples& channel, const Box& block, const BoxF& area, const BoxF& outer);

  Borders columns_;
  Borders rows_;
  Samples samples_;
  Image<float> means_;
  Image<float> line_;
  Image<float> widened_;
};

}  // namespace spot::redaction
