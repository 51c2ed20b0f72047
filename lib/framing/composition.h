// SPDX-License-Identifier: LGPL-2.1-or-later
// What makes a good frame: the cost of each place that the window can have along one axis.
#pragma once

#include <span>

#include "framing/observation.h"

namespace spot::framing {

enum class Axis { Horizontal, Vertical };

/// The places, evenly spaced, that the window's centre can take along an axis of the picture.
class Rail {
 public:
  Rail(Axis axis, Size picture, const BoxF& window);

  Axis axis() const { return axis_; }
  /// Only its size counts.
  const BoxF& window() const { return window_; }
  /// The window's, along the axis.
  float length() const { return axis_ == Axis::Horizontal ? window_.width : window_.height; }
  /// Odd, so that one is the picture's centre.
  int places() const { return places_; }
  float spacing() const { return spacing_; }
  float centerAt(int place) const { return length() / 2 + spacing_ * float(place); }

 private:
  Axis axis_;
  BoxF window_;
  int places_ = 1;
  float spacing_ = 0;
};

/// Sets, for each place on `rail`, what a second of such frames costs. A short move costs about 2.
void scoreComposition(const Observation& frame, const Rail& rail, std::span<float> costs);

}  // namespace spot::framing
