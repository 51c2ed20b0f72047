// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/review.h"

#include <algorithm>

namespace spot::two_pass {

std::vector<Moment> foremost(std::vector<Moment> moments, size_t most) {
  std::ranges::stable_sort(moments, std::greater(), [](const Moment& moment) {
    // One who is hidden in doubt is no leak.
    return std::tuple(moment.kind == Moment::Kind::Lost, moment.kind != Moment::Kind::Doubted,
                      moment.at.box.area());
  });
  moments.resize(std::min(moments.size(), most));
  std::ranges::stable_sort(moments, {}, [](const Moment& moment) { return moment.at.frame; });
  return moments;
}

}  // namespace spot::two_pass
