// SPDX-License-Identifier: LGPL-2.1-or-later
// Shows that memory stays flat over a long stream.
//
//   soak-benchmark [FRAMES]
//
// The first half is a face that holds quite still; the second moves, and cuts to black and back, so
// that tracks begin and end.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>

#include "support/harness.h"
#include "support/program.h"

namespace spot::test {
namespace {

double residentMegabytes() {
  long size = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return double(resident * sysconf(_SC_PAGESIZE)) / (1 << 20);
}

// https://github.com/norihiro/obs-face-tracker/issues/174
bool soak(int frames) {
  constexpr Size kSize{180, 132};
  constexpr int kShot = 50;
  const Clip clip =
      readClip(samplePath("Megamind.avi"), {.frames = kShot, .first = 5, .size = kSize});
  Harness harness(
      "spotter ! spotoverlay trail=1000000000 caption={id} ! spotclick ! spoteffect ! spotexport",
      videoCaps(kSize));
  TrackId lastId = TrackId::None;
  bool finite = true;
  g_autoptr(GstPad) pad = gst_element_get_static_pad(harness.element("spottrack"), "src");
  std::function<void(GstBuffer*)> watch = [&](GstBuffer* buffer) {
    for (const Object& object : confirmedIn(readScene(buffer).value_or(Scene{}))) {
      lastId = std::max(lastId, object.id);
      finite &= std::isfinite(object.confidence + object.box.x + object.box.width);
    }
  };
  onBuffer(pad, watch);

  std::printf("%9s %12s %8s\n", "frames", "resident MB", "last id");
  for (int i = 0; i < frames; ++i) {
    const int index = i < frames / 2 ? 0 : i % (kShot + 5);
    if (harness.push(index < kShot ? toBuffer(clip.frames[index])
                                   : blankBuffer(videoCaps(kSize))) != GST_FLOW_OK)
      throw std::runtime_error(harness.error());
    // What an application would take and drop.
    while (harness.pull() || MiniObjectPtr<GstEvent>(gst_harness_try_pull_event(harness.get()))) {
    }
    harness.dropMessages();
    if ((i + 1) % std::max(frames / 10, 1) == 0)
      std::printf("%9d %12.1f %8u\n", i + 1, residentMegabytes(), unsigned(lastId));
  }
  return finite && lastId != TrackId::None;
}

}  // namespace

void runProgram(const Arguments& arguments) {
  if (!soak(arguments.empty() ? 500'000 : std::stoi(arguments[0])))
    throw std::runtime_error("No face was followed, or a box was not finite.");
}

}  // namespace spot::test
