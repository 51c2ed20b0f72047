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

  /// 1 less the correlation, so brightness and contrast do not count.
  float distance(const Thumbnail& other) const;

 private:
  static constexpr int kSide = 16;

  std::array<float, std::size_t(kSide) * kSide> levels_{};  // With a mean of 0 and a length of 1.
};

}  // namespace spot::identity
