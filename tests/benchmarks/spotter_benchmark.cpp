// SPDX-License-Identifier: LGPL-2.1-or-later
// The whole of spotter beside the stock facedetect, on one core, from raw I420.
//
//     spotter-benchmark [--avx2] [--cascade] [CLIP...]
#include <cstdio>

#include "chain_timing.h"
#include "support/program.h"

namespace spot::test {
namespace {

constexpr const char* kStock = "videoconvert ! facedetect display=false";
constexpr int kMostFrames = 340;
constexpr int kStockFrames = 12;

/// Leaves out the first frame of each shot.
double percentile(const ChainRun& run, double share) {
  std::vector<double> times;
  for (size_t i = 1; i < run.scenes.size(); ++i) {
    if (!run.scenes[i].cut)
      times.push_back(run.milliseconds[i]);
  }
  std::ranges::sort(times);
  return times.empty() ? 0 : times[size_t(std::ceil(share * double(times.size()))) - 1];
}

void compareWithStock(const std::string& line, const std::vector<std::string>& paths) {
  std::printf("%-22s %9s %9s %7s %7s %7s %7s\n", "ms a frame", "stock", "spotter", "ratio",
              "median", "99 %", "first");
  std::vector<double> ratios;
  for (const std::string& path : paths) {
    const Clip clip = readClip(path, {.frames = kMostFrames});
    const double stock = timeChain(kStock, clip, clip.frames.size() / kStockFrames + 1).mean();
    const ChainRun ours = timeChain(line, clip);
    std::printf("%-22s %9.1f %9.2f %6.1fx %7.2f %7.2f %7.1f\n", clipName(path).c_str(), stock,
                ours.mean(), stock / ours.mean(), percentile(ours, 0.5), percentile(ours, 0.99),
                ours.milliseconds[0]);
    if (clip.frames[0].size().height >= 720)
      ratios.push_back(stock / ours.mean());
  }
  if (!ratios.empty())
    std::printf("geometric mean from 720p up: %.1fx\n", geometricMean(ratios));
}

void compareSizes(const std::string& line, const std::string& path) {
  const auto timeAt = [&](Size size) {
    return timeChain(line, readClip(path, {.frames = 75, .size = size})).mean();
  };
  const double full = timeAt({1920, 1080});
  const double ultra = timeAt({3840, 2160});
  std::printf("%s at 1080p: %.2f ms; at 2160p: %.2f ms, %.2fx as long\n", clipName(path).c_str(),
              full, ultra, ultra / full);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  pinToOneCore();
  silenceOpenCv();
  Arguments paths = arguments;
  const bool cascade = std::erase(paths, "--cascade") > 0;
  const std::string line =
      std::string("spotter n-threads=1 detector=") + (cascade ? "cascade" : "network");
  if (paths.empty())
    paths.push_back(samplePath("Megamind.avi"));
  compareWithStock(line, paths);
  compareSizes(line, paths.back());
}

}  // namespace spot::test
