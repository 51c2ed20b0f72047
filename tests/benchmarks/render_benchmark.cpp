// SPDX-License-Identifier: LGPL-2.1-or-later
// Times spotoverlay and spoteffect on 1080p frames, in every format and with 1 to 100 objects,
// beside a plain copy of the frame. Frames take turns, so none is in the nearer caches.
//
//     render-benchmark [FORMAT...]

#include <cmath>
#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <stdexcept>

#include "base/video_format.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

constexpr Size kSize{1920, 1080};
constexpr int kBuffers = 20;  // More than spoteffect holds.
constexpr int kWarmFrames = 25;
constexpr int kTimedFrames = 40;

struct Job {
  const char* name;
  std::string line;
};

/// Objects that drift and breathe, so that nothing can be kept from one frame to the next.
Scene sceneOf(int frame, int objects, float side) {
  Scene scene;
  scene.size = kSize;
  scene.coverage = searchedUpTo(Duration::zero());
  const int columns = int(float(kSize.width) / (1.75F * side));
  for (int index = 0; index < objects; ++index) {
    const float phase = float(frame) / 10 + float(index);
    const int row = index / columns;
    const PointF center{(1.1F + 1.7F * float(index % columns) + 0.25F * std::sin(phase)) * side,
                        (1.4F + 1.7F * float(row) + 0.25F * std::cos(phase)) * side};
    const float size = side * (1 + 0.1F * std::sin(phase));
    scene.objects.push_back(
        {.box = boxAround(center, size, size), .label = "face", .id = TrackId(index + 1)});
  }
  return scene;
}

/// The median, since other work on the machine only ever adds.
double medianOf(const std::function<double(int frame)>& time) {
  std::vector<double> times(kWarmFrames + kTimedFrames);
  for (int frame = 0; frame < kWarmFrames + kTimedFrames; ++frame)
    times[frame] = time(frame);
  times.erase(times.begin(), times.begin() + kWarmFrames);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

class Bench {
 public:
  explicit Bench(const std::string& format) : caps_(videoCaps(kSize, format.c_str())) {
    for (int index = 0; index < kBuffers; ++index) {
      buffers_.push_back(blankBuffer(caps_));
      gst_buffer_memset(buffers_.back().get(), 0, 1, bytes());
    }
  }

  size_t bytes() const { return gst_buffer_get_size(buffers_.back().get()); }

  double copy() {
    return medianOf([&](int frame) {
      GstMapInfo target;
      gst_buffer_map(buffers_[frame % kBuffers].get(), &target, GST_MAP_WRITE);
      const double time = bestMilliseconds(1, [&] {
        gst_buffer_extract(buffers_[(frame + kBuffers / 2) % kBuffers].get(), 0, target.data,
                           target.size);
      });
      gst_buffer_unmap(buffers_[frame % kBuffers].get(), &target);
      return time;
    });
  }

  /// With `stockBlend`, times GStreamer's blend of the element's composition instead.
  double element(const std::string& line, int objects, float side, bool stockBlend = false) {
    Harness harness(line, caps_);
    if (stockBlend)
      gst_harness_add_propose_allocation_meta(harness.get(),
                                              GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
    const auto collect = [&] {
      while (BufferPtr output = harness.pull())
        buffers_.push_back(std::move(output));
    };
    const double median = medianOf([&](int frame) {
      BufferPtr buffer = std::move(buffers_.front());
      buffers_.pop_front();
      buffer->pts = GST_CLOCK_TIME_NONE;
      writeScene(buffer.get(), sceneOf(frame, objects, side));
      const double time = bestMilliseconds(1, [&] {
        if (harness.push(std::move(buffer)) != GST_FLOW_OK)
          throw std::runtime_error(harness.error());
      });
      collect();
      return stockBlend ? blendComposition(buffers_.back().get()) : time;
    });
    harness.end();
    collect();
    return median;
  }

 private:
  double blendComposition(GstBuffer* buffer) const {
    GstVideoInfo info;
    gst_video_info_from_caps(&info, CapsPtr(gst_caps_from_string(caps_.c_str())).get());
    GstVideoOverlayCompositionMeta* meta = gst_buffer_get_video_overlay_composition_meta(buffer);
    GstVideoFrame frame;
    if (!meta || !gst_video_frame_map(&frame, &info, buffer, GST_MAP_READWRITE))
      throw std::runtime_error("no composition to blend");
    const double time =
        bestMilliseconds(1, [&] { gst_video_overlay_composition_blend(meta->overlay, &frame); });
    gst_video_frame_unmap(&frame);
    gst_buffer_remove_meta(buffer, &meta->meta);
    return time;
  }

  std::string caps_;
  std::deque<BufferPtr> buffers_;
};

std::vector<std::string> allFormats() {
  const CapsPtr caps(gst_caps_from_string("video/x-raw,format=" GST_SPOT_VIDEO_FORMATS));
  const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  std::vector<std::string> formats(gst_value_list_get_size(list));
  for (guint index = 0; index < formats.size(); ++index)
    formats[index] = g_value_get_string(gst_value_list_get_value(list, index));
  return formats;
}

void compareFormats(const std::vector<Job>& jobs, const std::vector<std::string>& formats) {
  std::printf(
      "Five objects of 200 px: ms a frame (times a copy, times the first format per byte)\n");
  std::printf("%-10s %5s", "format", "copy");
  for (const Job& job : jobs)
    std::printf(" %16s", job.name);
  std::map<std::string, double> firstPerByte;
  for (const std::string& format : formats) {
    Bench bench(format);
    const double copy = bench.copy();
    std::printf("\n%-10s %5.2f", format.c_str(), copy);
    for (const Job& job : jobs) {
      const double time = bench.element(job.line, 5, 200);
      const double perByte = time / double(bench.bytes());
      std::printf("  %4.2f (%3.1f, %3.1f)", time, time / copy,
                  perByte / firstPerByte.emplace(job.name, perByte).first->second);
    }
  }
  std::printf("\n");
}

void compareCounts(const std::vector<Job>& jobs, const std::string& format) {
  std::printf("\n%s, objects of 80 px: ms a frame\n%-10s %7d %7d %7d  100 over 10\n",
              format.c_str(), "objects", 1, 10, 100);
  Bench bench(format);
  for (const Job& job : jobs) {
    const double ten = bench.element(job.line, 10, 80);
    const double hundred = bench.element(job.line, 100, 80);
    std::printf("%-10s %7.3f %7.3f %7.3f  %.1f\n", job.name, bench.element(job.line, 1, 80), ten,
                hundred, hundred / ten);
  }
  const double ours = bench.element(jobs[0].line, 5, 200);
  const double stock = bench.element(jobs[0].line, 5, 200, true);
  std::printf(
      "\nFive boxes and labels: spotoverlay %.2f ms, gst_video_overlay_composition_blend alone "
      "%.2f ms (%.0fx)\n",
      ours, stock, stock / ours);
}

void run(std::vector<std::string> formats) {
  pinToOneCore();
  initGStreamer();
  if (formats.empty())
    formats = allFormats();
  const Scratch scratch;
  const std::string picture = scratch.write(
      "disc.svg",
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 2 2"><circle r="1" fill="teal"/></svg>)");
  const std::vector<Job> jobs = {
      {"boxes", "spotoverlay"},
      {"all-on", "spotoverlay trail=1000000000 caption=\"Guest {id}\" picture=" + picture},
      {"blur", "spoteffect effect=blur"},
      {"pixelate", "spoteffect effect=pixelate"},
      {"fill", "spoteffect effect=fill"},
      {"light", "spoteffect effect=light"},
      {"light+dim", "spoteffect effect=light dim=0.5"},
  };
  compareFormats(jobs, formats);
  compareCounts(jobs, formats.front());
}

}  // namespace

void runProgram(const Arguments& arguments) { run(arguments); }

}  // namespace spot::test
