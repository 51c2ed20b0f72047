// SPDX-License-Identifier: LGPL-2.1-or-later
// spotdetect with and without spotbackground, beside OpenCV, on one core.
//
//     segmentation-benchmark [CLIP...]       speed, agreement with the full scan, worst case,
//     memory segmentation-benchmark --paper [CLIP]  the experiments of Moreira et al., for
//     segmentation.gp
#include <malloc.h>

#include <cstdio>

#include "accuracy/scores.h"
#include "chain_timing.h"
#include "support/cascade_peer.h"
#include "support/program.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace cascade;

constexpr int kMostFrames = 150;
constexpr int kOpenCvFrames = 6;

struct Settings {
  double scaleFactor = 1.25;
  int minSize = 30;

  std::string full() const {
    return "spotdetect n-threads=1 scale-factor=" + std::to_string(scaleFactor) +
           " min-size=" + std::to_string(minSize);
  }
  std::string segmented() const { return "spotbackground ! " + full(); }
};

double openCvMilliseconds(const Clip& clip, const Settings& settings) {
  cv::CascadeClassifier classifier(Cascade::load("frontalface_default").path());
  std::vector<cv::Rect> found;
  const double start = cpuMilliseconds();
  for (int i = 0; i < kOpenCvFrames; ++i) {
    const OwnedFrame& frame = clip.frames[(2 * i + 1) * clip.frames.size() / (2 * kOpenCvFrames)];
    classifier.detectMultiScale(toMat(frame.luma()), found, settings.scaleFactor, 3, 0,
                                {settings.minSize, settings.minSize});
  }
  return (cpuMilliseconds() - start) / kOpenCvFrames;
}

Annotations annotationsOf(const ChainRun& run) {
  Annotations annotations;
  for (int frame = 0; frame < std::ssize(run.scenes); ++frame) {
    for (const Object& object : run.scenes[frame].objects)
      annotations[frame].push_back({object.box});
  }
  return annotations;
}

void compareWithOpenCv(const std::vector<std::string>& paths) {
  std::printf("%-22s %8s %8s %10s %7s %8s %7s %9s\n", "ms a frame", "OpenCV", "full", "segmented",
              "ratio", "windows", "recall", "precision");
  std::vector<double> ratios;
  for (const std::string& path : paths) {
    const Clip clip = readClip(path, {.frames = kMostFrames});
    const double peer = openCvMilliseconds(clip, {});
    const ChainRun full = timeChain(Settings{}.full(), clip);
    const ChainRun segmented = timeChain(Settings{}.segmented(), clip);
    const Annotations all = annotationsOf(full);
    const Annotations kept = annotationsOf(segmented);
    ratios.push_back(peer / segmented.mean());
    std::printf("%-22s %8.1f %8.2f %10.2f %6.1fx %7.0f%% %7.3f %9.3f\n", clipName(path).c_str(),
                peer, full.mean(), segmented.mean(), ratios.back(),
                100 * segmented.windowsEvaluated / segmented.windowsPossible,
                shareFound(all, kept, 0.5), shareFound(kept, all, 0.5));
  }
  std::printf("geometric mean: %.1fx\n", geometricMean(ratios));
}

/// Each frame gets a few specks in every 16x16 pixels, so that every window touches a change.
void timeWorstCase(const std::string& path) {
  Clip clip = readClip(path, {.frames = 30, .size = {1920, 1080}});
  for (size_t i = 0; i < clip.frames.size(); ++i) {
    const auto luma = clip.frames[i].plane(0);
    for (int y = int(i * 5 % 16); y < luma.height; y += 16) {
      for (int x = int(i * 7 % 16); x < luma.width; x += 16)
        luma.at(x, y) ^= 128;
    }
  }
  double full = INFINITY;
  double segmented = INFINITY;
  double share = 0;
  for (int round = 0; round < 2; ++round) {
    full = std::min(full, timeChain(Settings{}.full(), clip).mean());
    const ChainRun run = timeChain(Settings{}.segmented(), clip);
    segmented = std::min(segmented, run.mean());
    share = run.windowsEvaluated / run.windowsPossible;
  }
  std::printf(
      "when all changes (%.0f%% of windows): %.2f ms against %.2f ms for the full scan, %+.1f%%\n",
      100 * share, segmented, full, 100 * (segmented / full - 1));
}

void measureMemory(const std::string& path) {
  const auto megabytes = [] {
    return double(mallinfo2().uordblks + mallinfo2().hblkhd) / (1 << 20);
  };
  const Clip clip = readClip(path, {.frames = 30, .size = {1920, 1080}});
  const double before = megabytes();
  Harness harness(Settings{}.segmented(), videoCaps(clip.frames[0].size()));
  double most = 0;
  for (const OwnedFrame& frame : clip.frames) {
    harness.analyse(toBuffer(frame));
    most = std::max(most, megabytes() - before);
  }
  std::printf("heap of both elements at 1080p: %.1f MB\n", most);
}

void repeatTables(const std::string& path) {
  struct Row {
    Size size;
    double fpsGain;  ///< The paper's.
    double windowGain;
  };
  constexpr Row kRows[] = {{{320, 240}, 94.7 / 54.2, 81246.0 / 1984},
                           {{640, 480}, 72.6 / 28.3, 162642.0 / 4206},
                           {{1024, 720}, 41.3 / 14.4, 305324.0 / 7628},
                           {{1920, 1080}, 21.4 / 5.9, 620976.0 / 15842}};
  constexpr Settings kPapers{1.3, 20};
  std::printf(
      "# size  fps: OpenCV full segmented  gain: ours paper's  windows: all evaluated  gain: ours "
      "paper's\n");
  for (const auto& [size, fpsGain, windowGain] : kRows) {
    const Clip clip = readClip(path, {.frames = 75, .size = size});
    const double full = timeChain(kPapers.full(), clip, 5).mean();
    const ChainRun run = timeChain(kPapers.segmented(), clip);
    std::printf("%dx%d %.1f %.1f %.1f %.2f %.2f %.0f %.0f %.1f %.1f\n", size.width, size.height,
                1000 / openCvMilliseconds(clip, kPapers), 1000 / full, 1000 / run.mean(),
                full / run.mean(), fpsGain, run.windowsPossible, run.windowsEvaluated,
                run.windowsPossible / run.windowsEvaluated, windowGain);
  }
}

/// Heads drift over a still picture.
void repeatFigures() {
  constexpr Size kSize{1024, 720};
  const OwnedFrame still = readClip(samplePath("leuvenA.jpg"), {.size = kSize}).frames[0];
  std::printf("\n\n# faces  ms at 1024x720: OpenCV full segmented\n");
  for (int count = 1; count <= 4; ++count) {
    Clip clip{{}, kNominalFramePeriod};
    for (int frame = 0; frame < 50; ++frame) {
      std::vector<BoxF> faces(count);
      for (int i = 0; i < count; ++i)
        faces[i] = {float(40 + 220 * i + 2 * frame), float(i % 2 == 0 ? 120 : 440), 100, 100};
      clip.frames.push_back(staged(still, faces));
    }
    std::printf("%d %.1f %.2f %.2f\n", count, openCvMilliseconds(clip, {}),
                timeChain(Settings{}.full(), clip, 5).mean(),
                timeChain(Settings{}.segmented(), clip).mean());
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  pinToOneCore();
  cv::setNumThreads(0);
  const bool paper = !arguments.empty() && arguments[0] == "--paper";
  std::vector<std::string> paths(arguments.begin() + paper, arguments.end());
  if (paths.empty())
    paths = {samplePath("vtest.avi")};
  if (paper) {
    repeatTables(paths[0]);
    repeatFigures();
  } else {
    compareWithOpenCv(paths);
    timeWorstCase(paths[0]);
    measureMemory(paths[0]);
  }
}

}  // namespace spot::test
