// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "base/workers.h"
#include "cascade/scanner.h"
#include "image/picture.h"
#include "scene/scene.h"
#include "search/kinds.h"

namespace spot::search {

/// Looks for one kind inside the box of another, such as eyes in a face. The box is resampled to a
/// fixed size, so the parts of a small object are found and those of a large one cost no more.
class PartFinder {
 public:
  /// Boxes are in picture coordinates.
  std::vector<Object> find(const Kind& kind, const Picture& picture, const BoxF& parent,
                           int minNeighbors, Workers& workers);

 private:
  cascade::Scanner scanner_;
  Image<std::uint8_t> patch_;
};

}  // namespace spot::search
