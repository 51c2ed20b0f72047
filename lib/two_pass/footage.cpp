// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/footage.h"

#include <algorithm>

namespace spot::two_pass {

std::shared_ptr<const Picture> FrameCache::picture(FrameNumber frame) {
  if (frame < first_ || frame >= end() + length_ || held_.empty()) {
    first_ = frame < first_ ? std::max<FrameNumber>(frame - length_ + 1, 0) : frame;
    held_.clear();
  }
  while (end() <= frame) {
    if (std::ssize(held_) == length_) {
      held_.pop_front();
      ++first_;
    }
    held_.push_back(source_.picture(end()));
  }
  return held_[frame - first_];
}

}  // namespace spot::two_pass
