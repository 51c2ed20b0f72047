// SPDX-License-Identifier: LGPL-2.1-or-later
// Blurs, pixelates or fills areas of a frame in place.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/plane.h"
#include "image/samples.h"
#include "redaction/mask.h"
#include "render/sprites.h"

namespace spot::redaction {

enum class Concealment { Blur, Pixelate, Fill };

/// Something to hide.
struct Region {
  BoxF area;    ///< All of its shape is hidden in full. A blur's soft edge lies outside.
  BoxF object;  ///< What is in the area. Its size sets how coarse the result is.
  Shape shape = Shape::Box;
  bool yields = false;  ///< Whether it leaves out what is to be kept clear.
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
  /// Boxes must be finite. Within `keptClear`, only the shapes of the regions that do not yield
  /// are hidden, with no soft edge.
  void conceal(const Frame& frame, std::span<const Region> regions, const ConcealStyle& style,
               std::span<const Mask> keptClear = {});

 private:
  /// The cells along one side of a block: where each starts, in samples, and where the last ends.
  using Borders = std::vector<int>;

  void concealOne(const Frame& frame, const Region& region, const ConcealStyle& style);
  void fill(const ChannelSamples& channel, const Box& block, const Mask& mask, render::Color color);
  /// Reads the block into samples_, and its cells' means into means_.
  void average(const ChannelSamples& channel, const Box& block);
  void pixelate(const ChannelSamples& channel, const Box& block, const Mask& mask);
  void blur(const ChannelSamples& channel, const Box& block, const Mask& mask, const BoxF& outer);
  void restore(const ChannelSamples& channel, const Mask& clear, const Samples& original,
               std::span<const Region> regions);

  Borders columns_;
  Borders rows_;
  Samples samples_;
  Image<float> means_;
  Image<float> line_;
  Samples widened_;
  Image<std::int16_t> ways_;  ///< A soft edge's terms: a row for the columns, and one for the rows.
  std::vector<std::array<Samples, 3>> originals_;  ///< Each channel of what is kept clear.
};

}  // namespace spot::redaction
