// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spot::identity {

Thumbnail::Thumbnail(const Picture& picture, const BoxF& face, Image<std::uint8_t>& scratch) {
  constexpr float kMargin = 0.15F;  // Hair tells people apart at this size.
  scratch.resize({kSide, kSide});
  picture.sampleLuma(face.grown(kMargin * face.width, kMargin * face.height), scratch);
  for (int y = 0; y < kSide; ++y)
    std::copy_n(scratch.row(y), kSide, &levels_[std::size_t(y) * kSide]);
  const float mean = std::reduce(levels_.begin(), levels_.end()) / float(levels_.size());
  for (float& level : levels_)
    level -= mean;
  const float length = std::max(std::sqrt(1 - distance(*this)), 1.F);
  for (float& level : levels_)
    level /= length;
}

float Thumbnail::distance(const Thumbnail& other) const {
  return 1 - std::transform_reduce(levels_.begin(), levels_.end(), other.levels_.begin(), 0.F);
}

}  // namespace spot::identity
