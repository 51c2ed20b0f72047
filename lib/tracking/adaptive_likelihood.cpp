// SPDX-License-Identifier: LGPL-2.1-or-later
// Gradients place a target exactly, but fail when it bends or blurs; its colours do the opposite.
#include "base/free_list.h"
#include "tracking/correlation_filter.h"
#include "tracking/likelihood.h"
#include "tracking/rates.h"
#include "tracking/search_window.h"

namespace spot::tracking {
namespace {

/// The geometric mean of the target's sides, in cells.
constexpr float kTargetCells = 10;
/// Cells stay square until a side of the target is this many times that mean.
constexpr float kMostElongation = 1.6F;
constexpr int kReachCells = 12;
constexpr float kColorShare = 0.3F;
constexpr float kColorRate = 0.02F;

struct Workspace {
  SearchWindow window;
  CorrelationFilter::Workspace filter;
};

class AdaptiveLikelihood final : public Likelihood {
 public:
  explicit AdaptiveLikelihood(FreeList<Workspace> workspaces)
      : workspaces_(std::move(workspaces)) {}

  Traits traits() const override {
    return {.sharpness = 30,
            .spread = 0.3F,
            .firstContrast = 0.4F,
            .absentShare = 0.35F,
            .adapts = true};
  }

  void start(const Picture& picture, const BoxF& box) override {
    const float elongation =
        std::clamp(std::sqrt(box.width / box.height), 1 / kMostElongation, kMostElongation);
    cells_ = {kTargetCells * elongation, kTargetCells / elongation};
    const auto work = sample(picture, box);
    learnColors(work->window, 1);
    filter_.start(work->window.describe(colors_), cells_, work->filter);
  }

  void computeResponse(const Picture& picture, const BoxF& box, ScoreMap& scores) override {
    const auto work = sample(picture, box);
    const auto& response = filter_.respond(work->window.describe(colors_), work->filter);
    scores.place(box.center(), pitch(box), 2 * kReachCells + 1);
    const Plane<float> nodes = scores.nodes();
    work->window.meanChances(cells_, nodes);
    const auto cyclic = [](int node) { return unsigned(node - kReachCells) % kGridSide; };
    for (int y = 0; y < nodes.height; ++y) {
      for (int x = 0; x < nodes.width; ++x) {
        const float match = response[cyclic(y) * kGridSide + cyclic(x)];
        nodes.at(x, y) = (1 - kColorShare) * match + kColorShare * nodes.at(x, y);
      }
    }
  }

  float contrast(const ScoreMap& scores, PointF center) const override {
    return scores.at(center) - scores.mean();
  }

  bool turn(float radians) override {
    unturned_ = filter_;
    filter_.turn(radians);
    return true;
  }

  void undoTurn() override { std::swap(filter_, unturned_); }

  void learn(const Picture& picture, const BoxF& box, float periods) override {
    const auto work = sample(picture, box);
    learnColors(work->window, compounded(kColorRate, periods));
    filter_.learn(work->window.describe(colors_), periods, work->filter);
  }

 private:
  PointF pitch(const BoxF& box) const { return {box.width / cells_.x, box.height / cells_.y}; }

  std::shared_ptr<Workspace> sample(const Picture& picture, const BoxF& box) {
    auto work = workspaces_.acquire();
    work->window.sample(
        picture, boxAround(box.center(), kGridSide * pitch(box).x, kGridSide * pitch(box).y));
    return work;
  }

  void learnColors(const SearchWindow& window, float rate) {
    const ColorBins& bins = window.colorBins();
    const float pixels = SearchWindow::kColorPixels;
    colors_.learn(
        bins, boxAround(Box::of(bins.size()).center(), pixels * cells_.x, pixels * cells_.y), rate);
  }

  FreeList<Workspace> workspaces_;
  PointF cells_;  ///< The target's size.
  CorrelationFilter filter_;
  CorrelationFilter unturned_;
  ColorPosterior colors_;
};

}  // namespace

LikelihoodFactory adaptiveLikelihoods() {
  return [workspaces = FreeList<Workspace>()] {
    return std::make_unique<AdaptiveLikelihood>(workspaces);
  };
}

}  // namespace spot::tracking
