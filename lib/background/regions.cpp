// SPDX-License-Identifier: LGPL-2.1-or-later
// While runs are being joined, a run's `region` is an earlier run of the same region, or itself.
#include "background/regions.h"

#include <algorithm>
#include <bit>

namespace spot::background {

void Regions::addRuns(const BitMask& mask, int y) {
  const BitMask::Word* words = mask.row(y);
  bool inside = false;
  // The zero word after the row ends a run that reaches the edge.
  for (int i = 0, last = mask.wordsInRow(); i <= last; ++i) {
    BitMask::Word borders = words[i] ^ (words[i] << 1 | BitMask::Word{inside});
    for (; borders != 0; borders &= borders - 1) {
      const int x = i * BitMask::kWordBits + std::countr_zero(borders);
      if (inside)
        runs_.back().right = x;
      else
        runs_.push_back({.y = y, .left = x, .region = int(runs_.size())});
      inside = !inside;
    }
  }
}

int Regions::rootOf(int run) {
  while (runs_[run].region != run)
    run = runs_[run].region = runs_[runs_[run].region].region;
  return run;
}

void Regions::find(const BitMask& mask) {
  runs_.clear();
  regions_.clear();
  if (mask.empty())
    return;
  int above = 0;
  for (int y = 0; y < mask.size().height; ++y) {
    const int first = int(runs_.size());
    addRuns(mask, y);
    for (int here = first; above < first && here < int(runs_.size());) {
      if (runs_[above].left <= runs_[here].right && runs_[here].left <= runs_[above].right) {
        const int a = rootOf(above);
        const int b = rootOf(here);
        runs_[std::max(a, b)].region = std::min(a, b);
      }
      ++(runs_[above].right < runs_[here].right ? above : here);
    }
    above = first;
  }

  for (int i = 0; i < int(runs_.size()); ++i) {
    Run& run = runs_[i];
    if (run.region == i) {
      run.region = int(regions_.size());
      regions_.emplace_back();
    } else {
      run.region = runs_[run.region].region;
    }
    Region& region = regions_[run.region];
    region.box = hull(region.box, Box::between(run.left, run.y, run.right, run.y + 1));
    region.area += run.right - run.left;
  }
}

int Regions::area() const {
  int area = 0;
  for (const Region& region : regions_)
    area += region.area;
  return area;
}

}  // namespace spot::background
