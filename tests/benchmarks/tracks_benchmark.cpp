// SPDX-License-Identifier: LGPL-2.1-or-later
// The time that spottrack takes against the number of targets, through the element, at 1080p.
#include <cstdio>

#include "support/harness.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

constexpr Size kFullHd = {1920, 1080};

/// `count` detections on a grid that fills the picture.
Scene gridOfTargets(int count) {
  const int columns = int(std::ceil(std::sqrt(2.0 * count)));
  const int rows = (count + columns - 1) / columns;
  const Size cell = {kFullHd.width / columns, kFullHd.height / rows};
  const float width = std::min(0.8F * float(cell.width), 120.F);
  const float height = std::min(0.8F * float(cell.height), 160.F);
  Scene scene;
  scene.size = kFullHd;
  for (int i = 0; i < count; ++i) {
    const Box place = {i % columns * cell.width, i / columns * cell.height, cell.width,
                       cell.height};
    scene.objects.push_back({boxAround(place.center(), width, height), "target"});
  }
  return scene;
}

struct FrameTime {
  double wall = 0;
  double cpu = 0;
};

/// Milliseconds a frame, with a detection of each target on every frame.
FrameTime timeFrames(const Clip& clip, int targets, int threads) {
  Harness harness("spottrack n-threads=" + std::to_string(threads), videoCaps(kFullHd));
  const Scene detections = gridOfTargets(targets);
  FrameTime mean;
  for (const OwnedFrame& frame : clip.frames) {
    BufferPtr buffer = toBuffer(frame);
    const gint64 wallStart = g_get_monotonic_time();
    const double cpuStart = cpuMilliseconds();
    harness.analyse(std::move(buffer), detections);
    mean.cpu += (cpuMilliseconds() - cpuStart) / double(clip.frames.size());
    mean.wall += double(g_get_monotonic_time() - wallStart) / 1e3 / double(clip.frames.size());
  }
  return mean;
}

void measureSpeed() {
  const Clip clip = readClip(samplePath("vtest.avi"), {.frames = 40, .size = kFullHd});
  std::printf("%8s %18s %12s %18s %12s\n", "targets", "1 thread, CPU ms", "per target",
              "2 threads, wall ms", "frames/s");
  for (const int targets : {1, 10, 25, 50, 100, 200, 500, 10'000}) {
    const FrameTime one = timeFrames(clip, targets, 1);
    const FrameTime two = timeFrames(clip, targets, 2);
    std::printf("%8d %18.2f %12.3f %18.2f %12.1f\n", targets, one.cpu, one.cpu / targets, two.wall,
                1e3 / two.wall);
  }
}

}  // namespace

void runProgram(const Arguments&) { measureSpeed(); }

}  // namespace spot::test
