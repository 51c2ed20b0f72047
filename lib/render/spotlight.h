// SPDX-License-Identifier: LGPL-2.1-or-later
// A soft follow-spot on each object, drawn in place.
#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"
#include "image/frame.h"
#include "image/plane.h"
#include "image/samples.h"

namespace spot::render {

/// An ellipse of light, full over the object and falling to nothing at twice its size.
struct Beam {
  BoxF object;
  float strength = 1;  ///< In 0..1.
};

struct LightStyle {
  float lift = 0;  ///< The gain added in the shadows, in 0..1. White stays white, so nothing clips.
  float dim = 0;   ///< The share of light taken from all else, in 0..1, times the strongest beam.
};

class Spotlight {
 public:
  /// Where beams overlap the stronger counts. Objects must be wellFormed().
  void light(const Frame& frame, std::span<const Beam> beams, const LightStyle& style);

 private:
  void lightBox(const Frame& frame, const Box& box, std::span<const Beam> beams,
                const LightStyle& style);

  std::vector<Beam> inRun_;
  Samples samples_;
  Image<float> light_;
};

}  // namespace spot::render
