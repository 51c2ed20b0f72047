// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "base/workers.h"
#include "cascade/scanner.h"
#include "cascade_detector/classes.h"
#include "cascade_detector/tilt.h"
#include "image/picture.h"

namespace spot::cascade_detector {

/// What a scan of a patch saw.
struct Votes {
  /// Hits, weighted by their variants. An object passes at dozens of neighbouring places and sizes,
  /// and a chance pattern at a few.
  float count = 0;
  BoxF box;  ///< Their mean, in picture coordinates.

  Votes& operator+=(const Votes& other);
};

/// Scans a small, normalised patch around one place densely. The cost does not depend on the size
/// of the object or of the picture.
class PatchScanner {
 public:
  /// Samples the surroundings of `box`, and lifts their contrast. `window` is the size at which
  /// the class's cascades see an object. The object may be off by `reach` times its side.
  void focus(const Picture& picture, const BoxF& box, Size window, float reach);

  /// Runs `variants` over the patch, for an object that leans by `tilt`.
  Votes count(std::span<const Variant* const> variants, Tilt tilt);

  /// The variant, verifiers aside, with the most votes in the last count(); null if none had any.
  const Variant* bestVariant() const { return bestVariant_; }
  /// The mean luma of the object, before the lift.
  float brightness() const { return brightness_; }

 private:
  void liftContrast();
  void aim(const Variant& variant, float size, ScanJob& job) const;

  BoxF box_;
  Size window_;
  float reach_ = 0;
  float brightness_ = 0;
  const Variant* bestVariant_ = nullptr;
  Image<std::uint8_t> patch_;
  Image<std::uint8_t> righted_;
  std::vector<ScanJob> jobs_;
  Scanner scanner_;
  Workers thisThread_;
};

}  // namespace spot::cascade_detector
