// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "image/bgr_sampler.h"
#include "scene/scene.h"

namespace spot::identity {

/// A copy of a face, turned and scaled so that its landmarks lie where the network expects them.
class AlignedFace {
 public:
  static constexpr int kSide = 128;

  /// What lies outside the picture is black.
  void take(const Picture& picture, const Landmarks& landmarks);
  /// Valid until the next take().
  Picture picture();

 private:
  void sample(const Picture& picture, const BgrSampler::View& view);

  BgrSampler sampler_;
  Image<std::uint8_t> surroundings_;  // Not yet turned.
  Image<std::uint8_t> bgr_{{3 * kSide, kSide}};
};

}  // namespace spot::identity
