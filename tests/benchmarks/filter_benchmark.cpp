// SPDX-License-Identifier: LGPL-2.1-or-later
// One target's particle filter, on one core.
//
//     filter-benchmark [FOLDER]              accuracy and time beside OpenCV's CSRT and KCF
//     filter-benchmark --array [FOLDER]      the paper's models, native and on the emulated array
//     filter-benchmark --particles [FOLDER]  the paper's Figure 9a, as CSV
//     filter-benchmark --sizes               time against the sizes of the frame and the target
//
// FOLDER holds a folder for each sequence, with video.mp4 and groundtruth.txt: x,y,width,height for
// each frame, and nan where the target is out of view. Without it, a face flies over vtest.avi.
#include <cstdio>
#include <filesystem>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <opencv2/tracking.hpp>
#include <set>
#include <span>

#include "accuracy/scores.h"
#include "linear_array/engine.h"
#include "support/program.h"
#include "support/stage.h"
#include "support/timing.h"
#include "tracking/particle_filter.h"

namespace spot::test {
namespace {

using namespace tracking;

constexpr int kSeeds = 5;

struct Sequence {
  std::string name;
  Clip clip;
  std::vector<BoxF> truth;  ///< Empty boxes where the target is out of view.
};

struct Run {
  std::vector<BoxF> boxes;
  double milliseconds = 0;
};

Sequence readSequence(const std::filesystem::path& folder) {
  Sequence sequence{folder.filename(), readClip(folder / "video.mp4"), {}};
  for (const auto& [frame, targets] : readTargetBoxes(folder / "groundtruth.txt"))
    sequence.truth.push_back(targets.empty() ? BoxF{} : targets[0].box);
  if (sequence.truth.size() != sequence.clip.frames.size())
    throw std::runtime_error(sequence.name + " needs a box for each frame");
  return sequence;
}

/// A face of about `side` pixels that swings about the frame, and nearer and further.
Sequence flyingFace(Size size, float side, int frames) {
  Sequence sequence{"flying-face", readClip(samplePath("vtest.avi"), {frames, 0, 1, size}), {}};
  sequence.clip.period = kNominalFramePeriod;
  for (OwnedFrame& frame : sequence.clip.frames) {
    const auto time = float(sequence.truth.size()) / 25;
    const PointF middle = Box::of(size).center();
    const float now = side * (1 + 0.25F * std::sin(time));
    sequence.truth.push_back(
        boxAround({middle.x + side * std::sin(2 * time), middle.y + side / 3 * std::sin(3 * time)},
                  now, now));
    frame = staged(frame, {sequence.truth.back()});
  }
  return sequence;
}

void forEachSequence(const std::string& folder, const std::function<void(const Sequence&)>& visit) {
  if (folder.empty())
    return visit(flyingFace({768, 576}, 80, 200));
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  for (const auto& path : paths) {
    if (is_directory(path))
      visit(readSequence(path));
  }
}

Run follow(const Sequence& sequence, TargetFilter& filter, size_t first, size_t end) {
  Run run;
  const double start = cpuMilliseconds();
  filter.start(sequence.clip.frames[first].picture(), sequence.truth[first]);
  run.boxes.push_back(filter.box());
  for (size_t i = first + 1; i < end; ++i) {
    const Picture picture = sequence.clip.frames[i].picture();
    filter.step(picture, sequence.clip.period);
    filter.learn(picture, sequence.clip.period);
    run.boxes.push_back(filter.box());
  }
  run.milliseconds = cpuMilliseconds() - start;
  return run;
}

cv::Mat toBgr(const OwnedFrame& frame) {
  const auto plane = [&](int index) {
    const LumaPlane samples = frame.plane(index);
    return cv::Mat(samples.height, samples.width, CV_8UC1, const_cast<std::uint8_t*>(samples.data),
                   size_t(samples.stride));
  };
  cv::Mat chroma;
  cv::Mat bgr;
  cv::merge(std::vector{plane(1), plane(2)}, chroma);
  cv::cvtColorTwoPlane(plane(0).clone(), chroma, bgr, cv::COLOR_YUV2BGR_NV12);
  return bgr;
}

/// The conversion to BGR is not charged to the peer. When it gives up, its last box stands.
Run follow(const Sequence& sequence, cv::Tracker& peer) {
  const Box first = rounded(sequence.truth[0]);
  cv::Rect box(first.x, first.y, first.width, first.height);
  Run run;
  for (const OwnedFrame& frame : sequence.clip.frames) {
    const cv::Mat bgr = toBgr(frame);
    const double start = cpuMilliseconds();
    if (run.boxes.empty())
      peer.init(bgr, box);
    else if (cv::Rect found; peer.update(bgr, found))
      box = found;
    run.milliseconds += cpuMilliseconds() - start;
    run.boxes.push_back(toFloat({box.x, box.y, box.width, box.height}));
  }
  return run;
}

/// The area under OTB's success curve, for boxes in whole pixels inside the frame, as exported.
double successArea(const Sequence& sequence, const std::vector<BoxF>& boxes) {
  const Box frame = Box::of(sequence.clip.frames[0].size());
  Annotations truth;
  Annotations run;
  for (int i = 0; i < std::ssize(boxes); ++i) {
    if (!sequence.truth[i].empty())
      truth[i] = {{sequence.truth[i]}};
    run[i] = {{toFloat(intersection(rounded(boxes[i]), frame))}};
  }
  return scoreTarget(truth, run).auc;
}

struct Contestant {
  const char* name;
  int seeds;
  std::function<Run(const Sequence&, int seed)> run;
  double area = 0;  ///< Summed over the sequences, as is the time for a frame.
  double milliseconds = 0;
};

Contestant ours(const char* name, const FilterFactory& filters) {
  return {name, kSeeds, [filters](const Sequence& sequence, int seed) {
            return follow(sequence, *filters(seed), 0, sequence.truth.size());
          }};
}

template <typename Peer>
Contestant peer(const char* name) {
  return {name, 1, [](const Sequence& sequence, int) { return follow(sequence, *Peer::create()); }};
}

void compare(const std::string& folder, std::vector<Contestant> contestants) {
  const auto printRow = [&](const std::string& title, const char* format, auto&& figure) {
    std::printf("%-18s", title.c_str());
    for (Contestant& contestant : contestants)
      std::printf(format, figure(contestant));
    std::printf("\n");
  };
  printRow("AUC", "%12s", [](const Contestant& contestant) { return contestant.name; });
  int count = 0;
  forEachSequence(folder, [&](const Sequence& sequence) {
    ++count;
    printRow(sequence.name, "%12.3f", [&](Contestant& contestant) {
      double area = 0;
      for (int seed = 0; seed < contestant.seeds; ++seed) {
        const Run run = contestant.run(sequence, seed);
        area += successArea(sequence, run.boxes) / contestant.seeds;
        contestant.milliseconds += run.milliseconds / double(run.boxes.size()) / contestant.seeds;
      }
      contestant.area += area;
      return area;
    });
  });
  printRow("mean", "%12.3f", [&](const Contestant& one) { return one.area / count; });
  printRow("ms a frame", "%12.3f", [&](const Contestant& one) { return one.milliseconds / count; });
  printRow(std::string("speed / ") + contestants[0].name, "%12.3g",
           [&](const Contestant& one) { return contestants[0].milliseconds / one.milliseconds; });
}

/// In percent of the target's size, so that large and small targets count alike.
double rmsError(const Sequence& sequence, size_t first, const std::vector<BoxF>& boxes) {
  double squares = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const BoxF& truth = sequence.truth[first + i];
    squares += (std::pow(boxes[i].center().x - truth.center().x, 2) +
                std::pow(boxes[i].center().y - truth.center().y, 2)) /
               truth.area();
  }
  return 100 * std::sqrt(squares / double(boxes.size()));
}

/// The median over short stretches, since a mean would tell only how far the lost targets got.
void printParticleErrors(const std::string& folder) {
  constexpr size_t kStretch = 25;
  constexpr std::array kCounts{5, 10, 20, 40, 80, 160, 320, 640, 1280};
  constexpr std::array kModels{Model::Hog, Model::Color, Model::Fused, Model::Adaptive};
  std::array<std::array<std::vector<double>, kModels.size()>, kCounts.size()> errors;
  forEachSequence(folder, [&](const Sequence& sequence) {
    for (size_t first = 0; first + kStretch <= sequence.truth.size(); first += kStretch) {
      if (std::ranges::any_of(std::span(&sequence.truth[first], kStretch), &BoxF::empty))
        continue;
      for (size_t row = 0; row < kCounts.size(); ++row) {
        for (size_t column = 0; column < kModels.size(); ++column) {
          const auto filter = nativeFilters({kModels[column], kCounts[row]})(first);
          const Run run = follow(sequence, *filter, first, first + kStretch);
          errors[row][column].push_back(rmsError(sequence, first, run.boxes));
        }
      }
    }
  });
  std::printf("particles,hog,color,fused,adaptive\n");
  for (size_t row = 0; row < kCounts.size(); ++row) {
    std::printf("%d", kCounts[row]);
    for (std::vector<double>& stretches : errors[row]) {
      std::ranges::sort(stretches);
      std::printf(",%.2f", stretches.at(stretches.size() / 2));
    }
    std::printf("\n");
  }
}

void printSizeCosts() {
  std::printf("%-10s %6s %9s %9s %9s %9s  (ms a frame)\n", "frame", "target", "adaptive", "color",
              "hog", "fused");
  for (const auto& [size, side] : {std::pair<Size, float>{{640, 360}, 24},
                                   {{640, 360}, 96},
                                   {{1920, 1080}, 96},
                                   {{3840, 2160}, 96},
                                   {{1920, 1080}, 384},
                                   {{3840, 2160}, 1200}}) {
    const Sequence sequence = flyingFace(size, side, 40);
    std::printf("%4dx%-5d %6.0f", size.width, size.height, side);
    for (const Model model : {Model::Adaptive, Model::Color, Model::Hog, Model::Fused}) {
      const auto filter = nativeFilters({model})(0);
      const size_t frames = sequence.truth.size();
      const auto run = [&] { follow(sequence, *filter, 0, frames); };
      std::printf(" %9.3f", bestMilliseconds(5, run) / double(frames));
    }
    std::printf("\n");
  }
}

void measure(const std::string& option, const std::string& folder) {
  const Contestant color = ours("color", nativeFilters({Model::Color}));
  const Contestant hog = ours("hog", nativeFilters({Model::Hog}));
  if (option.empty()) {
    compare(folder, {peer<cv::TrackerCSRT>("CSRT"), peer<cv::TrackerKCF>("KCF"),
                     ours("adaptive", nativeFilters({Model::Adaptive})), color, hog,
                     ours("fused", nativeFilters({Model::Fused}))});
  } else if (option == "--array") {
    const linear_array::Engine array;
    compare(folder, {color, ours("array color", array.filters({Model::Color})), hog,
                     ours("array hog", array.filters({Model::Hog}))});
  } else if (option == "--particles") {
    printParticleErrors(folder);
  } else if (option == "--sizes") {
    printSizeCosts();
  } else {
    throw std::runtime_error("The options are --array, --particles and --sizes.");
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  std::string option;
  std::string folder;
  for (const std::string& word : arguments)
    (word.starts_with('-') ? option : folder) = word;
  pinToOneCore();
  cv::setNumThreads(1);
  measure(option, folder);
}

}  // namespace spot::test
