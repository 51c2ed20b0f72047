// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "image/picture.h"

namespace spot::identity {

/// A head in a few pixels, which shows at next to no cost that a track's content has changed.
class Thumbnail {
 public:
  Thumbnail() = default;
  Thumbnail(const Picture& picture, const BoxF& face, Image<std::uint8_t>& scratch);

  /// In -1..1, whatever the brightness and the contrast.
  float correlation(const Thumbnail& other) const;

 private:
  static constexpr int kSide = 16;

  std::array<float, std::size_t(kSide) * kSide> levels_{};  // With a mean of 0 and a length of 1.
};

}  // namespace spot::identity
