// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/ghosts.h"

#include <cstdlib>

#include "background/kernels.h"

namespace spot::background {
namespace {

/// The contrast across a region's left and right sides.
struct Outline {
  int samples = 0;
  std::int64_t inPicture = 0;
  std::int64_t inBackground = 0;

  bool ghostly() const {
    constexpr int kFewestSamples = 16;
    return samples >= kFewestSamples && inBackground > 2 * inPicture;
  }
};

}  // namespace

void removeGhosts(LumaPlane picture, Regions& regions, AdaptiveMean& background, BitMask& mask) {
  constexpr int kReach = 2;  // Edges are a little blurred.
  const Plane<const std::int16_t> means = background.means();
  std::vector<Outline> outlines(regions.regions().size());
  for (const Regions::Run& run : regions.runs()) {
    // Each sample is a cache miss, and a tall region has plenty in every fourth row.
    constexpr int kTall = 64;
    if (run.y % 4 != 0 && regions.regions()[run.region].box.height > kTall)
      continue;
    Outline& outline = outlines[run.region];
    const auto sample = [&](int inside, int outside) {
      if (outside < 0 || outside >= picture.width)
        return;
      ++outline.samples;
      outline.inPicture += std::abs(picture.at(inside, run.y) - picture.at(outside, run.y));
      outline.inBackground +=
          std::abs(means.at(inside, run.y) - means.at(outside, run.y)) >> kMeanFractionBits;
    };
    const int depth = std::min(kReach - 1, (run.right - run.left) / 2);
    sample(run.left + depth, run.left - kReach);
    sample(run.right - 1 - depth, run.right - 1 + kReach);
  }

  for (const Regions::Run& run : regions.runs()) {
    if (!outlines[run.region].ghostly())
      continue;
    regions.dismiss(run.region);
    mask.fill(run.y, run.left, run.right, false);
    background.adopt(picture, run.y, std::max(run.left - kReach, 0),
                     std::min(run.right + kReach, picture.width));
  }
}

}  // namespace spot::background
