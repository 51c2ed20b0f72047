// SPDX-License-Identifier: LGPL-2.1-or-later
// How many 1080p cameras at 10 frames a second one core can watch, with and without decoding H.264.
//
//     cameras-benchmark [CLIP...]
//
// Each clip is from a fixed camera. The empty scene is the first clip's median, with noise.
#include <cstdio>
#include <list>
#include <random>

#include "chain_timing.h"
#include "support/program.h"

namespace spot::test {
namespace {

constexpr Size kSize{1920, 1080};
constexpr int kRate = 10;
constexpr int kMostFrames = 100;
/// They take turns, so that none finds its data in the nearest caches.
constexpr int kCameras = 4;

using Frames = std::vector<OwnedFrame>;

Frames framesOf(const std::string& path) {
  const double period = inSeconds(readClip(path, {.frames = 1}).period);
  const int every = std::max(int(std::lround(1 / (period * kRate))), 1);
  return readClip(path, {.frames = kMostFrames, .every = every, .size = kSize}).frames;
}

Frames emptied(const std::string& path) {
  const Frames busy = readClip(path, {.frames = 15, .every = 50, .size = kSize}).frames;
  OwnedFrame still = busy.front();
  std::vector<std::uint8_t> levels(busy.size());
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      for (size_t i = 0; i < levels.size(); ++i)
        levels[i] = busy[i].luma().at(x, y);
      std::ranges::nth_element(levels, levels.begin() + std::ssize(levels) / 2);
      still.plane(0).at(x, y) = levels[levels.size() / 2];
    }
  }
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): each run gets the same noise.
  std::normal_distribution<float> levelsOff(0, 2);
  std::vector<int> noise(size_t{16} * kSize.width);
  std::ranges::generate(noise, [&] { return int(std::lround(levelsOff(random))); });
  Frames frames(kMostFrames, still);
  for (OwnedFrame& frame : frames) {
    for (int y = 0; y < kSize.height; ++y) {
      const std::span row(frame.plane(0).row(y), kSize.width);
      std::transform(row.begin(), row.end(), &noise[random() % (noise.size() - row.size())],
                     row.begin(),
                     [](int level, int off) { return std::clamp(level + off, 0, 255); });
    }
  }
  return frames;
}

/// Processor time for a frame, after each camera's first second.
double analysisMilliseconds(const std::string& line, const Frames& frames) {
  std::list<Harness> cameras;
  for (int i = 0; i < kCameras; ++i)
    cameras.emplace_back(line, videoCaps(kSize, "I420", kRate));
  double total = 0;
  for (int i = 0; i < std::ssize(frames); ++i) {
    for (Harness& camera : cameras) {
      BufferPtr buffer = toBuffer(frames[i]);
      // Freeing the frame is the source's cost.
      const BufferPtr kept(gst_buffer_copy(buffer.get()));
      const double start = cpuMilliseconds();
      if (camera.push(std::move(buffer)) != GST_FLOW_OK)
        throw std::runtime_error(camera.error());
      buffer.reset(gst_harness_pull(camera.get()));
      total += i < kRate ? 0 : cpuMilliseconds() - start;
    }
  }
  return total / kCameras / double(std::ssize(frames) - kRate);
}

/// As a camera encodes: 2 Mbit/s, no B frames, and a keyframe every 2 s.
double decodingMilliseconds(const Frames& frames) {
  Harness encoder(
      "x264enc bitrate=2048 speed-preset=superfast tune=zerolatency key-int-max=20 "
      "threads=1 byte-stream=true",
      videoCaps(kSize, "I420", kRate));
  Harness decoder("avdec_h264 max-threads=1",
                  "video/x-h264,stream-format=byte-stream,alignment=au");
  double total = 0;
  for (const OwnedFrame& frame : frames) {
    encoder.push(toBuffer(frame));
    BufferPtr packet(gst_harness_pull(encoder.get()));
    const double start = cpuMilliseconds();
    if (decoder.push(std::move(packet)) != GST_FLOW_OK)
      throw std::runtime_error(decoder.error());
    decoder.pull();
    total += cpuMilliseconds() - start;
  }
  return total / double(frames.size());
}

void report(const std::string& name, const Frames& frames) {
  const double decoding = decodingMilliseconds(frames);
  for (const char* find : {"people", "motion"}) {
    const double analysis =
        analysisMilliseconds(std::string("spotter n-threads=1 find=") + find, frames);
    std::printf("%-20s %-7s %8.2f %8.0f %9.2f %8.0f\n", name.c_str(), find, analysis,
                std::floor(1000 / analysis / kRate), decoding,
                std::floor(1000 / (analysis + decoding) / kRate));
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  pinToOneCore();
  std::printf("%-20s %-7s %8s %8s %9s %8s\n", "", "find", "ms", "cameras", "decoding", "cameras");
  const Arguments paths = arguments.empty() ? Arguments{samplePath("vtest.avi")} : arguments;
  for (const std::string& path : paths) {
    const Frames frames = framesOf(path);
    if (std::ssize(frames) < 2 * kRate)
      throw std::runtime_error(path + " is shorter than 2 s");
    report(clipName(path), frames);
    if (&path == &paths.front())
      report("empty", emptied(path));
  }
}

}  // namespace spot::test
