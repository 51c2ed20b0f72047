// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/lenient.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spot::cascade_detector {

ScanJob lenientScanJob(const Cascade& cascade, const Level& level) {
  constexpr float kShareOfStages = 0.75F;
  constexpr double kFewPositions = 4000;
  ScanJob job{&cascade, level, {level.positions}};
  // The largest objects have so few positions that it costs nothing to try them all.
  job.level.step = level.positions.area() < kFewPositions ? 1 : 2;
  job.stages = int(std::ceil(kShareOfStages * float(cascade.stageCount())));
  job.skipAfterRejection = false;
  return job;
}

float flatnessOf(const Picture& picture, Range range) {
  constexpr Size kGrid{16, 12};
  constexpr float kShareOfBrightness = 0.14F;
  Image<std::uint8_t> thumbnail(kGrid);
  picture.sampleLuma(BoxF::of(picture.size()), thumbnail);
  int sum = 0;
  for (int y = 0; y < kGrid.height; ++y)
    sum = std::accumulate(thumbnail.row(y), thumbnail.row(y) + kGrid.width, sum);
  const float brightness = float(sum) / (kGrid.width * kGrid.height);
  const float deviation = std::clamp(kShareOfBrightness * brightness, 3.F, 14.F);
  return range == Range::Limited ? deviation * 219 / 255 : deviation;
}

}  // namespace spot::cascade_detector
