// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/duration.h"
#include "base/geometry.h"
#include "search/detector.h"
#include "search/search_area.h"

namespace spot::search {

/// The defaults are those of GStreamer's facedetect.
struct SearchOptions {
  int minSize = 30;
  int maxSize = 0;  ///< 0 is no limit.
  /// The sizes are meant for a picture with this shorter side, and scaled for others. 0 is pixels.
  int sizeReference = 0;
  Duration period{};  ///< The search for new objects is spread over this time.
  AreaLimit area{};
  /// Each frame's changes go to the detectors at once, besides their share of the period.
  bool thorough = false;

  SizeRange sizesIn(Size picture) const {
    const auto scaled = [&](double size) {
      const double side = sizeReference > 0 ? size * picture.shorterSide() / sizeReference : size;
      return int(std::ceil(std::min<double>(side, kLongestSide)));
    };
    return {scaled(minSize), maxSize > 0 ? scaled(maxSize) : kLongestSide};
  }

  bool operator==(const SearchOptions&) const = default;
};

}  // namespace spot::search
