// SPDX-License-Identifier: LGPL-2.1-or-later
// The full scan beside cv::CascadeClassifier::detectMultiScale, on the same frames and settings.
//
//   cascade-benchmark [--all] [--avx2] [CLIP...]
//
// Without --all: the default face cascade, threads, several cascades, start-up and memory.
// With it: every stock cascade, on one frame of each clip. With no clip: samples of OpenCV, scaled
// to 720p and 1080p.
#include <malloc.h>

#include <chrono>
#include <cstdio>
#include <filesystem>

#include "support/cascade_peer.h"
#include "support/footage.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

using namespace cascade;

constexpr DetectOptions kStock;

struct Footage {
  std::string name;
  Clip clip;

  LumaPlane first() const { return clip.frames.front().luma(); }
};

Footage read(const std::string& path, int frames, Size size = {}) {
  Clip clip = readClip(path, {.frames = frames, .first = 10, .every = 10, .size = size});
  const std::filesystem::path file(path);
  const std::string height = std::to_string(clip.frames.front().size().height);
  return {(file.parent_path().filename() / file.stem()).string() + " " + height + "p",
          std::move(clip)};
}

/// Mean milliseconds a frame.
struct Race {
  double peer = 0;
  double ours = 0;

  double ratio() const { return peer / ours; }
};

/// Each side has its best of several runs, in turns. Throws if their boxes differ.
Race race(const Cascade& cascade, const Clip& clip, int rounds) {
  cv::CascadeClassifier peer(cascade.path());
  Scanner scanner;
  Workers one(1);
  Race total;
  for (const OwnedFrame& frame : clip.frames) {
    std::vector<Detection> expected;
    std::vector<Detection> found;
    const auto runPeer = [&] { expected = detectWithOpenCv(peer, frame.luma(), kStock); };
    const auto runOurs = [&] { found = detect(scanner, one, cascade, frame.luma(), kStock); };
    Race best{INFINITY, INFINITY};
    for (int round = 0; round < rounds; ++round)
      best = {std::min(best.peer, bestMilliseconds(1, runPeer)),
              std::min(best.ours, bestMilliseconds(2, runOurs))};
    if (found != expected)
      throw std::runtime_error("the boxes of " + cascade.path() + " are not OpenCV's");
    total.peer += best.peer / double(clip.frames.size());
    total.ours += best.ours / double(clip.frames.size());
  }
  return total;
}

void raceAllCascades(const std::vector<Footage>& footage) {
  std::printf("# Each clip has OpenCV's ms, ours and their ratio; last is the ratios' mean.\n#");
  for (const Footage& each : footage)
    std::printf(" | %s", each.name.c_str());
  std::vector<double> ratios;
  std::vector<double> lbpRatios;
  const auto geometricMean = [](std::span<const double> values) {
    double sum = 0;
    for (const double value : values)
      sum += std::log(value);
    return std::exp(sum / double(values.size()));
  };
  for (const std::string name : kStockCascades) {
    std::printf("\n%-32s", name.c_str());
    for (const Footage& each : footage) {
      const Race result = race(Cascade::load(name), each.clip, 2);
      std::printf("  %6.1f %5.2f %5.1f", result.peer, result.ours, result.ratio());
      ratios.push_back(result.ratio());
      if (name.starts_with("lbp"))
        lbpRatios.push_back(result.ratio());
    }
    std::printf("  %5.1f", geometricMean(std::span(ratios).last(footage.size())));
  }
  std::printf("\n# geometric mean %.1fx, least %.1fx; LBP mean %.1fx, least %.1fx\n",
              geometricMean(ratios), std::ranges::min(ratios), geometricMean(lbpRatios),
              std::ranges::min(lbpRatios));
}

void timeThreads(const Cascade& cascade, const Footage& footage) {
  const std::vector<ScanJob> jobs = scanJobsFor(cascade, footage.first().size(), kStock);
  const auto wallMilliseconds = [&](int threads) {
    using Clock = std::chrono::steady_clock;
    Scanner scanner;
    Workers workers(threads);
    auto best = Clock::duration::max();
    for (int run = 0; run < 40; ++run) {
      const auto start = Clock::now();
      scanner.scan(footage.first(), jobs, workers);
      best = std::min(best, Clock::now() - start);
    }
    return inSeconds(best) * 1e3;
  };
  const double one = wallMilliseconds(1);
  const double two = wallMilliseconds(2);
  std::printf("%-32s 1 thread %6.2f ms, 2 threads %5.2f ms: %.2fx (wall time)\n",
              footage.name.c_str(), one, two, one / two);
}

void timeSharing(const std::vector<const char*>& names, const Footage& footage) {
  std::vector<Cascade> cascades;
  cascades.reserve(names.size());
  std::vector<std::vector<ScanJob>> scans(1);
  for (const char* name : names) {
    scans.push_back(
        scanJobsFor(cascades.emplace_back(Cascade::load(name)), footage.first().size(), kStock));
    scans.front().insert(scans.front().end(), scans.back().begin(), scans.back().end());
  }
  Scanner scanner;
  Workers one(1);
  std::vector<double> best(scans.size(), INFINITY);
  for (int round = 0; round < 12; ++round)
    for (size_t i = 0; i < scans.size(); ++i)
      best[i] = std::min(
          best[i], bestMilliseconds(1, [&] { scanner.scan(footage.first(), scans[i], one); }));
  const double alone = best[1] + best[2] + best[3];
  std::printf("%-32s each alone %5.1f ms, together %5.1f ms: %.1f %% less\n", footage.name.c_str(),
              alone, best[0], 100 * (1 - best[0] / alone));
}

void measureStart(const Footage& footage) {
  const auto heapMegabytes = [] { return double(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6; };
  const double before = heapMegabytes();
  const Cascade cascade = Cascade::load("frontalface_default");
  Scanner scanner;
  Workers one(1);
  for (const OwnedFrame& frame : footage.clip.frames)
    detect(scanner, one, cascade, frame.luma(), kStock);
  std::printf("Cascade and scanner hold %.1f MB after %s\n", heapMegabytes() - before,
              footage.name.c_str());
  std::printf("Loading: OpenCV %.1f ms, ours %.1f ms\n",
              bestMilliseconds(5, [&] { cv::CascadeClassifier().load(cascade.path()); }),
              bestMilliseconds(5, [&] { Cascade::load(cascade.path()); }));
}

void raceFaceCascade(const std::vector<Footage>& footage) {
  const Cascade cascade = Cascade::load("frontalface_default");
  for (const Footage& each : footage)
    timeThreads(cascade, each);
  pinToOneCore();
  std::printf("\nfrontalface_default, pinned to one core\n");
  for (const Footage& each : footage) {
    const Race result = race(cascade, each.clip, 3);
    std::printf("%-32s OpenCV %6.1f ms, ours %5.2f ms: %.1fx\n", each.name.c_str(), result.peer,
                result.ours, result.ratio());
  }
  for (const char* first : {"frontalface_default", "frontalface_alt"}) {
    std::printf("\n%s, frontalface_alt2 and profileface\n", first);
    for (const Footage& each : footage)
      timeSharing({first, "frontalface_alt2", "profileface"}, each);
  }
  std::printf("\n");
  measureStart(footage.front());
}

void run(std::vector<std::string> arguments) {
  const bool all = std::erase(arguments, "--all") > 0;
  cv::setNumThreads(0);

  const int frames = all ? 1 : 4;
  std::vector<Footage> footage;
  footage.reserve(arguments.size());
  for (const std::string& path : arguments)
    footage.push_back(read(path, frames));
  if (footage.empty()) {
    footage.push_back(read(samplePath("vtest.avi"), frames, {1920, 1080}));
    footage.push_back(read(samplePath("Megamind.avi"), frames, {1280, 720}));
  }
  if (all) {
    pinToOneCore();
    raceAllCascades(footage);
  } else {
    raceFaceCascade(footage);
  }
}

}  // namespace

void runProgram(const Arguments& arguments) { run(arguments); }

}  // namespace spot::test
