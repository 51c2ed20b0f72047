// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>

#include "image/bgr_kernels.h"
#include "image/picture.h"

namespace spot {

/// Resamples a window of a picture to full-range blue, green and red, a band of rows at a time and
/// straight from the frame's planes. It averages areas when it shrinks, of up to 16 samples each
/// way, and interpolates when it enlarges. Each thread needs its own.
class BgrSampler {
 public:
  static constexpr int kMostRows = 16;

  struct View {
    BoxF window;
    Size size;                 ///< What the window becomes.
    std::uint8_t outside = 0;  ///< The grey of pixels whose centres are not in the picture.
  };

  /// `count` rows of the view from `top` on, three bytes a pixel, valid until the next call.
  Plane<const std::uint8_t> sample(const Picture& picture, const View& view, int top, int count);

 private:
  void reserve(int width);
  void sampleChannel(const Picture& picture, const View& view, int index, const Box& part);

  AreaScratch scratch_;
  Image<std::uint8_t> unturned_;
  std::array<Image<std::uint8_t>, 3> channels_;
  Image<std::uint8_t> bgr_;
};

}  // namespace spot
