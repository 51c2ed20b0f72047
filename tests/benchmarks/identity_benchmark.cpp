// SPDX-License-Identifier: LGPL-2.1-or-later
// spotidentify alone, on one core, at 1080p with four faces and a cut every 2 s. Each of four clips
// shows one person, and fills a quarter of the frame; at a cut they change places and times.
//
//     identity-benchmark CLIP CLIP CLIP CLIP
#include <cstdio>

#include "chain_timing.h"
#include "support/program.h"

namespace spot::test {
namespace {

constexpr Size kSize{1920, 1080};
constexpr Size kQuarter{960, 540};
constexpr int kShot = 50;
constexpr int kFrames = 30 * kShot;

BufferPtr frameAt(const std::vector<Clip>& clips, int index) {
  OwnedFrame frame(kSize);
  const int shot = index / kShot;
  for (int place = 0; place < 4; ++place) {
    const std::vector<OwnedFrame>& frames = clips[(place + shot) % 4].frames;
    const OwnedFrame& tile = frames[size_t(shot * 37) % (frames.size() - kShot) + index % kShot];
    for (int plane = 0; plane < 3; ++plane) {
      const LumaPlane from = tile.plane(plane);
      for (int y = 0; y < from.height; ++y) {
        std::copy_n(from.row(y), from.width,
                    &frame.plane(plane).at(place % 2 * from.width, place / 2 * from.height + y));
      }
    }
  }
  return toBuffer(frame);
}

void timeIdentify(const std::vector<Clip>& clips, const std::vector<Scene>& scenes, bool live) {
  Harness harness("spotidentify", videoCaps(kSize));
  gst_harness_set_live(harness.get(), live);
  ChainRun run;
  int faces = 0;
  int identified = 0;
  int longestWait = 0;
  for (int index = 0; index < kFrames; ++index) {
    BufferPtr buffer = frameAt(clips, index);
    const double start = cpuMilliseconds();
    const Scene scene = harness.analyse(std::move(buffer), scenes[index]);
    run.milliseconds.push_back(cpuMilliseconds() - start);
    const std::vector<Object> confirmed = confirmedIn(scene);
    const auto known =
        std::ssize(confirmed) - std::ranges::count(confirmed, PersonId::None, &Object::person);
    faces += int(confirmed.size());
    identified += int(known);
    if (known < 4)
      longestWait = std::max(longestWait, index % kShot + 1);
  }
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(harness.element("spotidentify"), "stats", &stats, nullptr);
  const auto embeddings = double(g_value_get_uint64(gst_structure_get_value(stats, "embeddings")));
  std::ranges::sort(run.milliseconds);
  std::printf("%-5s %7.2f %7.2f %7.2f %11.1f %6.1f %11.3f %13d\n", live ? "live" : "file",
              run.mean(), run.milliseconds[kFrames * 99 / 100], run.milliseconds.back(),
              embeddings * kShot / kFrames, double(faces) / kFrames, double(identified) / faces,
              longestWait);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  if (arguments.size() != 4)
    throw std::runtime_error("Give four clips, each of one person.");
  pinToOneCore();
  std::vector<Clip> clips;
  for (const std::string& path : arguments) {
    clips.push_back(readClip(path, {.frames = 3 * kShot, .size = kQuarter}));
    if (clips.back().frames.size() <= kShot)
      throw std::runtime_error(path + " must have more than 50 frames.");
  }
  Harness spotter("spotter n-threads=1", videoCaps(kSize));
  std::vector<Scene> scenes(kFrames);
  for (int index = 0; index < kFrames; ++index)
    scenes[index] = spotter.analyse(frameAt(clips, index));

  std::printf("%-5s %7s %7s %7s %11s %6s %11s %13s\n", "ms", "mean", "99 %", "most", "per shot",
              "faces", "identified", "frames to all");
  for (const bool live : {false, true})
    timeIdentify(clips, scenes, live);
}

}  // namespace spot::test
