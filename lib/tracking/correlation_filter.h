// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "base/geometry.h"
#include "tracking/fourier.h"

namespace spot::tracking {

/// A linear filter over a grid of cells that answers 1 on the target and 0 on every shift of it.
///
/// It is confined to the target's own cells, so all of the surroundings serve as counter-examples
/// (Galoogahi et al., "BACF", 2017), and each sample changes it as little as will do (Li et al.,
/// "STRCF", 2018). In place of their solvers it takes one normalised gradient step a sample.
class CorrelationFilter {
 public:
  /// The answer for each cyclic shift of the target, row by row from no shift.
  using Response = std::array<float, kGridCells>;

  struct Workspace {
    Spectrum spectrum = Spectrum(kFrequencies);
    Cells cells;
    Response response{};
  };

  /// Learns a target of this many cells, in the middle of `sample`.
  void start(const Spectrum& sample, PointF targetCells, Workspace& work);
  void learn(const Spectrum& sample, float periods, Workspace& work);
  /// Becomes the filter for the target turned clockwise.
  void turn(float radians);
  const Response& respond(const Spectrum& sample, Workspace& work) const;

 private:
  using Line = std::array<float, kGridSide>;

  void fit(const Spectrum& sample, float rate, float keep, Workspace& work);

  Line label_{};  ///< The wanted answer's spectrum is the product of this along each axis.
  Line columnSupport_{};
  Line rowSupport_{};
  Cells weights_;
  Spectrum spectrum_;  ///< Of the weights.
};

}  // namespace spot::tracking
