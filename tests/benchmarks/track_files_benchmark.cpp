// SPDX-License-Identifier: LGPL-2.1-or-later
// spotexport, spotimport and spotzones at 1080p with five objects, beside a copy of the frame, on
// one core. The times include the harness and the objects meta.
//
// Usage: track-files-benchmark
#include <cstdio>

#include "formats/track_file.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

using namespace formats;

constexpr Size kSize{1920, 1080};
constexpr int kFrames = 1000;
constexpr int kRuns = 5;

Scene sceneAt(int frame) {
  Scene scene;
  scene.size = kSize;
  for (int i = 1; i <= 5; ++i) {
    const BoxF box{250.5F * float(i) + float(frame % 400), 240, 160, 160};
    scene.objects.push_back({box, "face", 0.9317F, TrackId(i)});
  }
  return scene;
}

/// Adds what the element writes to `text`, if there is one.
double timeElement(const std::string& line, bool withObjects, std::string* text = nullptr) {
  Harness harness(line, videoCaps(kSize));
  const BufferPtr blank = blankBuffer(videoCaps(kSize));
  int frame = 0;
  const double time = bestMilliseconds(kRuns, [&] {
    for (const int end = frame + kFrames; frame < end; ++frame) {
      const auto scene = withObjects ? std::optional(sceneAt(frame)) : std::nullopt;
      if (harness.push(BufferPtr(gst_buffer_copy(blank.get())), scene) != GST_FLOW_OK)
        throw std::runtime_error(harness.error());
      while (const BufferPtr out = harness.pull()) {
        if (text)
          *text += textOf(out.get());
      }
    }
  });
  return time / kFrames;
}

void run() {
  pinToOneCore();
  const BufferPtr frame = blankBuffer(videoCaps(kSize));
  const BufferPtr other = blankBuffer(videoCaps(kSize));
  gst_buffer_memset(frame.get(), 0, 1, gst_buffer_get_size(frame.get()));
  GstMapInfo pixels;
  gst_buffer_map(frame.get(), &pixels, GST_MAP_READ);
  const double copy =
      bestMilliseconds(50, [&] { gst_buffer_fill(other.get(), 0, pixels.data, pixels.size); });
  gst_buffer_unmap(frame.get(), &pixels);
  const auto print = [&](const std::string& what, double time) {
    std::printf("%-32s %7.4f ms %6.2f frame copies\n", what.c_str(), time, time / copy);
  };
  print("a frame copy, in cache", copy);

  print(
      "spotzones",
      timeElement("spotzones zones=a:300,300,900,300,900,700,300,700;"
                  "b:1000,300,1500,300,1600,700,900,700 lines=c:600,1080,600,0;d:1200,1080,1200,0",
                  true));

  const Scratch scratch;
  for (const std::string format : {"json", "mot", "webvtt", "onvif", "json events=true"}) {
    std::string text;
    print("spotexport " + format, timeElement("spotexport format=" + format, true, &text));
    if (format != "json" && format != "mot")
      continue;
    const std::string path = scratch.write(format, text);
    const double opening =
        bestMilliseconds(kRuns, [&] { TrackFile::open(path, Match::Auto); }) / (kRuns * kFrames);
    print("spotimport " + format + ", opening", opening);
    print("spotimport " + format + ", playing",
          timeElement("spotimport location=" + test::quoted(path), false));
  }
}

}  // namespace

void runProgram(const Arguments&) { run(); }

}  // namespace spot::test
