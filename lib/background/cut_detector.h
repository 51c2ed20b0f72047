// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "background/fade_detector.h"
#include "background/transition_detector.h"
#include "base/duration.h"
#include "image/plane.h"

namespace spot::background {

enum class Cut {
  None,
  Hard,
  Gradual,  ///< One picture of a dissolve, a wipe or a fade, or the one after a blended picture.
};

/// Finds the first picture of a shot, from thumbnails and without looking ahead.
///
/// It compares the directions of edges, which neither dim light nor a flash changes, at the shift
/// that fits best, which takes out a pan. A hard cut is a sharp fall in that likeness.
class CutDetector {
 public:
  /// `thumbnail` is in full-range levels. The first one, also at a new size, is not a cut.
  Cut next(Plane<const float> thumbnail, Duration elapsed);
  /// The last cut was gradual, and the picture may still be on its way to the new shot.
  bool inTransition() const { return fades_.underWay() || transitions_.underWay(); }
  void reset() { reference_.size = {}; }

 private:
  struct Signature {
    Size size;
    std::vector<float> levels;
    /// Zero for a cell that tells nothing: in a black bar, or burnt out.
    std::vector<std::uint8_t> usable;
    /// The x and y of each cell's gradient, scaled so that all clear edges are equally long.
    std::vector<std::int16_t> edges;
    Box content;  ///< Inside the black bars.

    void compute(Plane<const float> thumbnail);
  };

  struct Shift {
    int x = 0;
    int y = 0;
  };

  Box overlapAt(Shift shift) const;
  Shift bestShift(const Signature& other) const;
  float likenessAt(const Signature& other, Shift shift) const;
  bool mostlyUnchanged(const Signature& other) const;
  float meanChange() const;
  bool burntOut() const;
  bool referenceIsBlend() const;
  bool jumpsOverBlend() const;
  Cut jump(Duration elapsed);

  Signature earlier_;  ///< The one before the reference.
  Signature reference_;
  Signature current_;
  Duration referenceAge_{};
  float usualLikeness_ = 0;
  /// What was usual before the reference, if that was unlike the earlier signature and yet no cut.
  std::optional<float> likenessBeforeDip_;

  TextureGrid grid_;
  FadeDetector fades_;
  TransitionDetector transitions_;
};

}  // namespace spot::background
