// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/review.h"

#include <algorithm>

namespace spot::two_pass {

std::vector<ReviewPoint> mostImportant(std::vector<ReviewPoint> reviewPoints, size_t most) {
  std::ranges::stable_sort(reviewPoints, std::greater(), [](const ReviewPoint& point) {
    // One who is hidden in doubt is no leak.
    return std::tuple(point.kind == ReviewPoint::Kind::Lost,
                      point.kind != ReviewPoint::Kind::Doubtful, point.at.box.area());
  });
  reviewPoints.resize(std::min(reviewPoints.size(), most));
  std::ranges::stable_sort(reviewPoints, {},
                           [](const ReviewPoint& point) { return point.at.frame; });
  return reviewPoints;
}

}  // namespace spot::two_pass
