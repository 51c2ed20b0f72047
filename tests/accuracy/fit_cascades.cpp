// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints the weights of lib/cascade_detector/evidence.cpp, fitted to labelled faces by logistic
// regression.
//
//   fit-cascades FOLDER...
//
// Each FOLDER has faces.jsonl as spotexport writes it, with video.mp4 or with 000.jpg and so on.
// A video without labels must show no face.
// The verifier's own weights decide which scans it makes, so paste the new ones in and run it
// again, until they settle.
#include <array>
#include <cstdio>
#include <filesystem>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "accuracy/scores.h"
#include "cascade/grouping.h"
#include "cascade_detector/proposals.h"
#include "cascade_detector/verifying_decoder.h"
#include "support/footage.h"
#include "support/program.h"

namespace spot::test {
namespace {

using namespace cascade_detector;
using Labels = std::vector<Annotation>;

// spotdetect's defaults.
constexpr const char* kExact = "frontalface_default";
constexpr double kScaleFactor = 1.25;
constexpr int kLeastSize = 30;

constexpr int kFrameStep = 5;

struct Sample {
  BoxF box;
  double support = 0;
  std::vector<double> features;
};

class LogisticFit {
 public:
  /// The names of the intercept, and then of each feature's weight.
  explicit LogisticFit(std::vector<const char*> names) : names_(std::move(names)) {}

  /// One picture's samples. A face counts once, by its best supported box, as it does in a search.
  /// Other boxes that touch it are no false alarms, and are left out.
  void add(const std::vector<Sample>& samples, const Labels& labels) {
    for (const Annotation& label : labels) {
      const Sample* best = nullptr;
      for (const Sample& sample : samples) {
        if (iou(sample.box, label.box) >= kFaceIou && (!best || sample.support > best->support))
          best = &sample;
      }
      if (best)
        addRow(best->features, true);
    }
    for (const Sample& sample : samples) {
      const auto touches = [&](const Annotation& label) {
        return iou(sample.box, label.box) > 0.1;
      };
      if (std::ranges::none_of(labels, touches))
        addRow(sample.features, false);
    }
  }

  void print() const {
    const int faces = truths_.empty() ? 0 : cv::countNonZero(truths_);
    if (faces == 0 || faces == truths_.rows)
      throw std::runtime_error("A fit needs both faces and false alarms. Give more footage.");
    const cv::Mat weights = solve();
    std::printf("// %d faces and %d false alarms.\n", faces, truths_.rows - faces);
    for (int i = 0; i < weights.rows; ++i)
      std::printf("constexpr float %s = %.1fF;\n", names_[i], weights.at<double>(i));
  }

 private:
  void addRow(std::vector<double> features, bool isFace) {
    features.insert(features.begin(), 1);
    features_.push_back(cv::Mat(features).t());
    truths_.push_back(double(isFace));
  }

  /// Newton's method. A unit Gaussian prior keeps the weight of a rare feature finite.
  cv::Mat solve() const {
    constexpr int kSteps = 25;
    cv::Mat prior = cv::Mat::eye(features_.cols, features_.cols, CV_64F);
    prior.at<double>(0, 0) = 0;
    cv::Mat weights = cv::Mat::zeros(features_.cols, 1, CV_64F);
    for (int step = 0; step < kSteps; ++step) {
      cv::Mat oddsAgainst;
      cv::exp(-features_ * weights, oddsAgainst);
      const cv::Mat chances = 1 / (1 + oddsAgainst);
      const cv::Mat variances = cv::repeat(chances.mul(1 - chances), 1, features_.cols);
      const cv::Mat hessian = features_.t() * features_.mul(variances) + prior;
      weights += hessian.inv() * (features_.t() * (truths_ - chances) - prior * weights);
    }
    return weights;
  }

  std::vector<const char*> names_;
  cv::Mat features_;
  cv::Mat truths_;
};

Sample sampleOf(const Score& score) {
  const Evidence& seen = score.evidence;
  return {score.pose.box,
          seen.votes,
          {seen.logVotes(), seen.logSize(), seen.tiltSteps, seen.skin.redder, seen.skin.yellower,
           seen.skin.patchiness, double(seen.skin.monochrome)}};
}

class Fits {
 public:
  void add(const Picture& picture, const Labels& labels) {
    const Pyramid pyramid{picture.size(), kScaleFactor, {kLeastSize}};
    addVerified(picture, pyramid, labels);
    addExact(picture, pyramid, labels);
  }

  void print() const {
    verifiedFit_.print();
    exactFit_.print();
  }

 private:
  void addVerified(const Picture& picture, const Pyramid& pyramid, const Labels& labels) {
    const VerifyingDecoder decoder(verified_, pyramid, false);
    std::vector<ScanJob> jobs = decoder.jobs();
    decoder.prepare(picture, jobs);
    const std::vector<Hit>& hits = scanner_.scan(picture.luma(), jobs, workers_);
    // Black-and-white footage is scarce, so each picture also counts as if it had no colour.
    std::vector<Sample> inColor;
    std::vector<Sample> inGrey;
    for (const Proposal& proposal :
         proposalsOf(verified_, jobs, hits, [](const BoxF&) { return false; })) {
      Score score = verifier_.screen(picture, {proposal.votes.box, {}, proposal.variant});
      if (score.evidence.votes == 0)
        continue;
      inColor.push_back(sampleOf(score));
      score.evidence.skin = {.monochrome = true};
      inGrey.push_back(sampleOf(score));
    }
    verifiedFit_.add(inColor, labels);
    verifiedFit_.add(inGrey, labels);
  }

  void addExact(const Picture& picture, const Pyramid& pyramid, const Labels& labels) {
    const std::vector<ScanJob> jobs = exactScanJobs(exact_, pyramid);
    const std::vector<Hit>& hits = scanner_.scan(picture.luma(), jobs, workers_);
    std::vector<Sample> samples;
    for (const cascade::Group& group : cascade::groupHits(hits, 1, picture.size()))
      samples.push_back(
          {toFloat(group.box), double(group.neighbors), {logHits(group.neighbors, kScaleFactor)}});
    exactFit_.add(samples, labels);
  }

  const ObjectClass verified_ = loadClasses(kFaceCascades).front();
  const ObjectClass exact_ = loadClasses(kExact).front();
  Verifier verifier_{verified_};
  Scanner scanner_;
  Workers workers_;
  LogisticFit verifiedFit_{{"kIntercept", "kPerLogVote", "kPerLogSize", "kPerTiltStep",
                            "kPerRedder", "kPerYellower", "kPerPatchiness", "kIfMonochrome"}};
  LogisticFit exactFit_{{"kExactIntercept", "kExactPerLogHit"}};
};

void addFolder(const std::filesystem::path& folder, Fits& fits) {
  const bool hasFaces = exists(folder / "faces.jsonl");
  const Annotations labels = hasFaces ? readJsonLines(folder / "faces.jsonl") : Annotations();
  if (exists(folder / "video.mp4")) {
    const Clip clip = readClip(folder / "video.mp4", {.every = kFrameStep});
    for (int i = 0; i < std::ssize(clip.frames); ++i) {
      if (!hasFaces || labels.contains(i * kFrameStep))
        fits.add(clip.frames[i].picture(), onFrame(labels, i * kFrameStep));
    }
    return;
  }
  for (const auto& [number, faces] : labels)
    fits.add(readClip(folder / cv::format("%03d.jpg", number)).frames.at(0).picture(), faces);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  if (arguments.empty())
    throw std::runtime_error("Usage: fit-cascades FOLDER...");
  Fits fits;
  for (const std::string& folder : arguments)
    addFolder(folder, fits);
  fits.print();
}

}  // namespace spot::test
