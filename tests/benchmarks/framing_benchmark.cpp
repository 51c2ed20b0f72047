// SPDX-License-Identifier: LGPL-2.1-or-later
// On each clip, the time that spotframe takes at 1080p, and how still a caption stays.
//
//     framing-benchmark CLIP...
#include <cstdio>
#include <utility>

#include "chain_timing.h"
#include "support/program.h"

namespace spot::test {
namespace {

constexpr Size kSize{1920, 1080};

/// Of this thread alone: others decode, scale and analyse.
double millisecondsAFrame(const std::string& path, const char* format) {
  Pipeline source(decoded(path) +
                  " ! videoconvert ! videoscale ! video/x-raw,width=1920,height=1080,"
                  "pixel-aspect-ratio=1/1,format=" +
                  format + " ! spotter n-threads=1 ! appsink name=sink sync=false max-buffers=1");
  source.play();
  Harness harness("spotframe", videoCaps(kSize, format));
  double total = 0;
  while (const SamplePtr sample = source.pull("sink")) {
    BufferPtr buffer(gst_buffer_copy(gst_sample_get_buffer(sample.get())));
    const double start = cpuMilliseconds(CLOCK_THREAD_CPUTIME_ID);
    harness.push(std::move(buffer));
    while (harness.pull()) {
    }
    total += cpuMilliseconds(CLOCK_THREAD_CPUTIME_ID) - start;
  }
  return total / gst_harness_buffers_received(harness.get());
}

Box graphicsOn(GstBuffer* buffer) {
  const auto* meta = gst_buffer_get_video_overlay_composition_meta(buffer);
  gint x = 0, y = 0;
  guint width = 0, height = 0;
  if (meta) {
    gst_video_overlay_rectangle_get_render_rectangle(
        gst_video_overlay_composition_get_rectangle(meta->overlay, 0), &x, &y, &width, &height);
  }
  return {x, y, int(width), int(height)};
}

/// Of the first track. A caption is off its face if its middle is not under it.
void reportCaption(const std::string& path) {
  Pipeline pipeline(
      decoded(path) +
      " ! spotter ! spotoverlay ids=1 draw-boxes=false draw-labels=false "
      "caption=Presenter ! video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition) ! "
      "fakesink name=sink");
  int frames = 0, moved = 0, off = 0;
  Box last;
  pipeline.onBuffer("sink", [&](GstBuffer* buffer) {
    const Box caption = graphicsOn(buffer);
    const Box before = std::exchange(last, caption);
    for (const Object& face : confirmedIn(readScene(buffer).value_or(Scene{}))) {
      if (face.id == TrackId(1) && !before.empty()) {
        ++frames;
        moved += caption != before;
        off += !face.box.contains({caption.center().x, face.box.center().y});
      }
    }
  });
  if (!pipeline.run())
    throw std::runtime_error(pipeline.error());
  std::printf(" %10d %6d %9d\n", frames, moved, off);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  constexpr std::array kFormats = {"I420", "v210", "BGRx"};
  pinToOneCore();
  std::printf("%-22s", "ms a frame");
  for (const char* format : kFormats)
    std::printf(" %6s", format);
  std::printf(" %10s %6s %9s\n", "captioned", "moved", "off face");
  for (const std::string& path : arguments) {
    std::printf("%-22s", clipName(path).c_str());
    for (const char* format : kFormats)
      std::printf(" %6.3f", millisecondsAFrame(path, format));
    reportCaption(path);
  }
}

}  // namespace spot::test
