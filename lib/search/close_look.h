// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "base/workers.h"
#include "cascade/scanner.h"
#include "image/picture.h"
#include "search/kinds.h"
#include "search/tilt.h"

namespace spot::search {

/// What a look saw.
struct Votes {
  /// Hits, weighted by their views. An object passes at dozens of neighbouring places and sizes,
  /// and a chance pattern at a few.
  float count = 0;
  BoxF box;  ///< Their mean, in picture coordinates.

  Votes& operator+=(const Votes& other);
};

/// Scans a small, normalised patch around one place densely. The cost does not depend on the size
/// of the object or of the picture.
class CloseLook {
 public:
  /// Samples the surroundings of `box`, and lifts their contrast. `window` is the size at which
  /// the kind's cascades see an object. The object may be off by `reach` times its side.
  void focus(const Picture& picture, const BoxF& box, Size window, float reach);

  /// Runs `views` over the patch, for an object that leans by `tilt`.
  Votes count(std::span<const View* const> views, Tilt tilt);

  /// The view, opinions aside, with the most votes in the last count(); null if none had any.
  const View* bestView() const { return bestView_; }
  /// The mean luma of the object, before the lift.
  float brightness() const { return brightness_; }

 private:
  void liftContrast();
  void aim(const View& view, float size, cascade::ScanJob& job) const;

  BoxF box_;
  Size window_;
  float reach_ = 0;
  float brightness_ = 0;
  const View* bestView_ = nullptr;
  Image<std::uint8_t> patch_;
  Image<std::uint8_t> righted_;
  std::vector<cascade::ScanJob> jobs_;
  cascade::Scanner scanner_;
  Workers thisThread_;
};

}  // namespace spot::search
