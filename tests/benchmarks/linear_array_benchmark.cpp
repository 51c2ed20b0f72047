// SPDX-License-Identifier: LGPL-2.1-or-later
// The emulator's own speed on each instruction set, beside Highway's scalar fallback.
//
// Usage: linear-array-benchmark [CLIP]
#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>

#include "linear_array/engine.h"
#include "support/footage.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

struct Speed {
  double milliseconds;  ///< For a frame, with the sampling of its window.
  double instructions;
};

Speed measure(tracking::Model model, const Clip& clip) {
  linear_array::Engine engine;
  const auto filter = engine.filters({.model = model})(1);
  const BoxF whole = BoxF::of(clip.frames.at(0).size());
  filter->start(clip.frames[0].picture(),
                boxAround(whole.center(), whole.width / 20, whole.height / 8));
  engine.takeCost();
  const double milliseconds = bestMilliseconds(3, [&] {
    for (const OwnedFrame& frame : clip.frames)
      filter->step(frame.picture(), clip.period);
  });
  const linear_array::Engine::Cost cost = engine.takeCost();
  return {milliseconds / double(clip.frames.size()),
          double(cost.counts.instructions()) / cost.turns};
}

void run(const std::string& path) {
  const Clip clip = readClip(path, {.frames = 30});
  pinToOneCore();
  std::printf("%-6s %-8s %9s %18s %9s\n", "model", "target", "frames/s", "M instructions/s",
              "speed-up");
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::reverse(targets.begin(), targets.end());  // The plainest first.
  for (const tracking::Model model : {tracking::Model::Color, tracking::Model::Hog}) {
    double plainest = 0;
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      const Speed speed = measure(model, clip);
      if (target == targets.front())
        plainest = speed.milliseconds;
      std::printf("%-6s %-8s %9.0f %18.1f %8.1fx\n",
                  model == tracking::Model::Hog ? "hog" : "color", hwy::TargetName(target),
                  1e3 / speed.milliseconds, speed.instructions / speed.milliseconds / 1e3,
                  plainest / speed.milliseconds);
    }
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  run(arguments.empty() ? samplePath("vtest.avi") : arguments[0]);
}

}  // namespace spot::test
