// SPDX-License-Identifier: LGPL-2.1-or-later
// Medeiros, Holguín, Shin and Park, "A parallel histogram-based particle filter for object tracking
// on SIMD-based smart cameras" (2010). The target is resampled to the size of the paper's regions.
#include <vector>

#include "base/free_list.h"
#include "tracking/block_histograms.h"
#include "tracking/likelihood.h"
#include "tracking/rates.h"

namespace spot::tracking {
namespace {

constexpr int kTargetCells = 9;
constexpr int kReachCells = 10;

// The paper leaves these open. Gradient histograms differ less than colour ones, so count more.
constexpr float kColorSharpness = 30;
constexpr float kHogSharpness = 200;

constexpr float kLearningRate = 0.03F;
/// The first view keeps this share of the reference, or the errors of the estimates would add up.
constexpr float kAnchor = 0.2F;

enum class Feature { Color, Orientation };

struct Workspace {
  Image<std::uint8_t> luma;
  Chroma chroma;
  Image<std::uint8_t> votes;
  BlockHistograms seen;
};

/// One kind of histogram, and the target's reference of that kind.
class Cue {
 public:
  explicit Cue(Feature feature) : feature_(feature) {}

  float sharpness() const { return feature_ == Feature::Color ? kColorSharpness : kHogSharpness; }

  void start(const Picture& picture, const BoxF& box, Workspace& work) {
    describe(picture, box, 0, work, first_);
    reference_ = first_;
  }

  void addScores(const Picture& picture, const BoxF& box, float weight, Workspace& work,
                 ScoreMap& scores) const {
    describe(picture, box, kReachCells, work, work.seen);
    work.seen.addSimilarity(reference_, weight, scores.nodes());
  }

  void learn(const Picture& picture, const BoxF& box, float rate, Workspace& work) {
    describe(picture, box, 0, work, work.seen);
    work.seen.blend(first_, kAnchor);
    reference_.blend(work.seen, rate);
  }

 private:
  /// Colour is one block of 18 by 18 pixels; orientation is 36 blocks of 16 by 16, 4 apart.
  BlockHistograms::Layout layout() const {
    if (feature_ == Feature::Color)
      return {.bins = kHueBins + kGrayBins, .cellPixels = 2, .blockCells = kTargetCells};
    return {.bins = kOrientationBins, .cellPixels = 4, .blockCells = 4};
  }

  void describe(const Picture& picture, const BoxF& box, int marginCells, Workspace& work,
                BlockHistograms& out) const {
    const int targetPixels = kTargetCells * layout().cellPixels;
    const int margin = marginCells * layout().cellPixels + (feature_ == Feature::Color ? 0 : 1);
    const float growth = float(margin) / float(targetPixels);
    const BoxF window = box.grown(growth * box.width, growth * box.height);
    work.luma.resize({targetPixels + 2 * margin, targetPixels + 2 * margin});
    picture.sampleLuma(window, work.luma);
    if (feature_ == Feature::Color) {
      picture.sampleChroma(window, work.luma.size(), work.chroma);
      binColors(work.luma, work.chroma, work.votes);
    } else {
      binOrientations(work.luma, work.votes);
    }
    out.compute(work.votes, layout());
  }

  Feature feature_;
  BlockHistograms first_;
  BlockHistograms reference_;
};

/// A score is a Bhattacharyya coefficient, or for two cues a weighted mean of theirs, so that a
/// weight is the product of a Gaussian of each Bhattacharyya distance.
class HistogramLikelihood final : public Likelihood {
 public:
  HistogramLikelihood(Model model, FreeList<Workspace> workspaces)
      : workspaces_(std::move(workspaces)) {
    if (model != Model::Hog)
      cues_.emplace_back(Feature::Color);
    if (model != Model::Color)
      cues_.emplace_back(Feature::Orientation);
    for (const Cue& cue : cues_)
      sharpness_ += cue.sharpness();
  }

  Traits traits() const override {
    const bool fused = cues_.size() > 1;
    return {.sharpness = sharpness_,
            .spread = fused ? 0.3F : 0.2F,
            .firstContrast = 0.7F,
            .absentShare = 0.7F,
            .adapts = fused};
  }

  void start(const Picture& picture, const BoxF& box) override {
    for (Cue& cue : cues_)
      cue.start(picture, box, *workspaces_.acquire());
  }

  void computeResponse(const Picture& picture, const BoxF& box, ScoreMap& scores) override {
    scores.place(box.center(), {box.width / kTargetCells, box.height / kTargetCells},
                 2 * kReachCells + 1);

    for (Cue& cue : cues_)
      cue.addScores(picture, box, cue.sharpness() / sharpness_, *workspaces_.acquire(), scores);
  }

  // Any two patches of a scene have much in common, so what counts is how much of the way from the
  // surroundings to a perfect match the target goes.
  float contrast(const ScoreMap& scores, PointF center) const override {
    const float usual = scores.mean();
    return (scores.at(center) - usual) / std::max(1 - usual, 1e-3F);
  }

  void learn(const Picture& picture, const BoxF& box, float periods) override {
    for (Cue& cue : cues_)
      cue.learn(picture, box, compounded(kLearningRate, periods), *workspaces_.acquire());
  }

 private:
  FreeList<Workspace> workspaces_;
  float sharpness_ = 0;
  std::vector<Cue> cues_;
};

}  // namespace

LikelihoodFactory histogramLikelihoods(Model model) {
  return [model, workspaces = FreeList<Workspace>()] {
    return std::make_unique<HistogramLikelihood>(model, workspaces);
  };
}

}  // namespace spot::tracking
