// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/change_history.h"

#include <algorithm>
#include <utility>

namespace spot::search {

void ChangeHistory::record(const background::Motion* motion, Size picture) {
  if (!motion || motion->size != picture) {
    last_.reset();
    unbrokenFrames_ = 0;
    return;
  }
  const bool follows = last_ && last_->source == motion->source &&
                       last_->sequence + 1 == motion->sequence && last_->size == picture;
  unbrokenFrames_ = follows ? std::min(unbrokenFrames_ + 1, kOldest) : 0;
  last_ = *motion;

  const Size blocks = motion->counts.size();
  sumIsZero_ = sumIsZero_ && follows;
  ages_.resize(blocks);
  const std::uint8_t least = leastChange_;
  std::uint8_t most = 0;
  for (int y = 0; y < blocks.height; ++y) {
    const std::uint8_t* counts = motion->counts.row(y);
    std::uint8_t* ages = ages_.row(y);
    for (int x = 0; x < blocks.width; ++x) {
      const auto older = std::uint8_t(ages[x] + (ages[x] < kOldest));
      ages[x] = counts[x] < least ? older : 0;
      most = std::max(most, counts[x]);
    }
  }
  quietFrames_ = most < least ? std::min(quietFrames_ + 1, kOldest) : 0;
}

const background::Motion* ChangeHistory::changesIn(int frames) {
  if (!last_ || frames > unbrokenFrames_)
    return nullptr;
  if (frames == 1 && leastChange_ == 1)
    return &*last_;
  const bool quiet = frames <= quietFrames_;
  if (std::exchange(sumIsZero_, quiet) && quiet)
    return &sum_;

  const Size blocks = ages_.size();
  integral_.resize({blocks.width + 1, blocks.height + 1});
  std::fill_n(integral_.row(0), blocks.width + 1, 0);
  for (int y = 0; y < blocks.height; ++y) {
    const std::uint8_t* ages = ages_.row(y);
    const std::uint32_t* above = integral_.row(y);
    std::uint32_t* sums = integral_.row(y + 1);
    std::uint32_t inRow = sums[0] = 0;
    for (int x = 0; x < blocks.width; ++x) {
      inRow += ages[x] < frames;
      sums[x + 1] = above[x + 1] + inRow;
    }
  }
  sum_.size = last_->size;
  sum_.integral = integral_.plane();
  return &sum_;
}

}  // namespace spot::search
