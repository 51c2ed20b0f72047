// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/network_detector.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "network_detector/candidates.h"
#include "network_detector/patch_verifier.h"
#include "network_detector/pyramid.h"
#include "scene/labels.h"

namespace spot::network_detector {
namespace {

using namespace std::chrono_literals;

/// An object is kept this far past the limits of size.
constexpr float kSizeSlack = 1.15F;
/// Fewer changed pixels in a block are a sensor's noise, and would cost a whole crop.
constexpr int kLeastChange = 3;
/// A face that fades in changes too slowly for the mask, and must be found while frames are held.
constexpr Duration kThoroughRefreshPeriod = 400ms;
/// The input that a nominal frame may spend on small changes at the finest level, at once.
constexpr double kSmallChanges = 256 * 192;

/// The index of the confirmed person on whose shoulders `face` sits best, or -1.
int personOf(const BoxF& face, std::span<const Object> objects) {
  int best = -1;
  float nearest = INFINITY;
  for (int index = 0; index < std::ssize(objects); ++index) {
    const BoxF& box = objects[index].box;
    if (objects[index].label != kPersonLabel || objects[index].state != ObjectState::Confirmed ||
        !box.contains(face.center()) || face.y > box.center().y)
      continue;
    const float distance = std::hypot(face.center().x - box.center().x, 2 * (face.y - box.y));
    if (distance < nearest) {
      nearest = distance;
      best = index;
    }
  }
  return best;
}

class NetworkDetector final : public search::Detector {
 public:
  NetworkDetector(std::shared_ptr<const Network> network, bool thorough)
      : network_(std::move(network)),
        traits_(network_->traits()),
        thorough_(thorough && traits_.leastThoroughSide > 0),
        candidates_(traits_, thorough_) {}

  std::vector<std::string> labels() const override { return network_->labels(); }
  int leastSize() const override { return int(traits_.leastSide); }
  int leastChange() const override { return kLeastChange; }
  Duration refreshPeriod() const override {
    return thorough_ ? kThoroughRefreshPeriod : traits_.refreshPeriod;
  }

  std::vector<Grid> layOut(Size picture, search::SizeRange sizes) override {
    levels_ = (thorough_ ? thoroughLevelsFor : levelsFor)(traits_, picture, sizes);
    sizes_ = {thorough_ ? std::max(leastThoroughSize(sizes.least), int(traits_.leastThoroughSide))
                        : sizes.least,
              sizes.most};
    std::vector<Grid> grids;
    std::ranges::transform(levels_, std::back_inserter(grids), &Level::grid);
    return grids;
  }

  search::Findings detect(const search::Request& request) override {
    const search::FrameContext& frame = request.frame;
    useWorkers(frame.workers);
    candidates_.age(frame.elapsed, !std::ranges::all_of(request.changed, &std::vector<Box>::empty));
    windows_ = 0;
    areas_.clear();
    verifyDue(frame);
    if (thorough_) {
      searchThoroughly(request);
    } else {
      for (size_t level = 0; level < levels_.size(); ++level)
        run(frame, level, cropsOf(level, regionsOf(request, level)), {});
      verifyDue(frame);
    }
    candidates_.dropRepeats();

    search::Findings findings;
    findings.windowsEvaluated = windows_;
    LabelCoverage coverage{.lag = 0s, .areas = areas_};
    if (thorough_)
      coverage.minSize = float(sizes_.least);
    if (!candidates_.keepWithinLimit())
      coverage = {};

    for (const Candidate& candidate : candidates_.all()) {
      if (reportable(candidate, request.period))
        findings.objects.push_back(report(candidate, request));
    }
    for (const std::string& label : network_->labels()) {
      coverage.label = label;
      findings.coverage.merge(coverage);
    }
    return findings;
  }

  void forget() override { candidates_.clear(); }

 private:
  void useWorkers(Workers& workers) {
    if (workers_ == &workers && std::ssize(verifiers_) == workers.count())
      return;
    workers_ = &workers;
    runner_.emplace(network_->model(), workers_);
    verifiers_.clear();
    for (int worker = 0; worker < workers.count(); ++worker)
      verifiers_.emplace_back(*network_);
  }

  static std::vector<Box> regionsOf(const search::Request& request, size_t level) {
    std::vector<Box> regions = request.regions[level];
    if (!request.changed.empty())
      regions.insert(regions.end(), request.changed[level].begin(), request.changed[level].end());
    return regions;
  }

  /// Upright, or as most faces are turned.
  bool isUsual(Orientation turn) const {
    return turn == kRotations[0] || turn == candidates_.commonTurn();
  }

  /// Each frame's changes are searched in the usual turns. Other turns, coarser levels, and large
  /// changes at the finest level, wait for their share of the period.
  void searchThoroughly(const search::Request& request) {
    const search::FrameContext& frame = request.frame;
    for (size_t level = 1; level < levels_.size(); ++level) {
      const std::vector<Box> due = levels_[level].crops(request.regions[level]);
      const std::vector<Box> now =
          level == 1 ? levels_[level].crops(regionsOf(request, level)) : due;
      for (const Orientation turn : kRotations)
        run(frame, level, isUsual(turn) ? now : due, turn);
    }
    verifyDue(frame);

    const Level& finest = levels_[0];
    if (candidates_.updateCommonTurn())
      run(frame, 0, finest.crops({&finest.grid().positions, 1}), candidates_.commonTurn());
    const double budget = kSmallChanges * std::min(inNominalFrames(frame.elapsed), 1.0);
    std::vector<Box> crops = finest.crops(request.regions[0]);
    for (const Box& crop : finest.smallestCrops(request.changed[0], budget)) {
      if (std::ranges::none_of(crops, [&](const Box& due) { return hull(due, crop) == due; }))
        crops.push_back(crop);
    }
    for (const Orientation turn : kRotations) {
      if (isUsual(turn))
        run(frame, 0, crops, turn);
    }
    verifyDue(frame);
  }

  /// Without patches, it is the finest level that finds a known object again.
  bool redetects(size_t level) const { return !traits_.verifiesUpClose && level == 0; }

  std::vector<Box> cropsOf(size_t level, std::span<const Box> regions) {
    if (!redetects(level))
      return levels_[level].crops(regions);
    std::vector<BoxF> due;
    std::vector<BoxF> known;
    for (const Candidate& candidate : candidates_.all())
      (candidate.untilDue <= 0s ? due : known).push_back(candidate.object.box);
    return levels_[level].crops(regions, due, known);
  }

  void run(const search::FrameContext& frame, size_t level, std::span<const Box> crops,
           Orientation turn) {
    for (const Box& crop : crops) {
      pass(frame.picture, level, crop, turn);
      windows_ += Level::windowsIn(crop);
    }
  }

  void pass(const Picture& picture, size_t level, const Box& crop, Orientation turn) {
    const BoxF window = levels_[level].toPicture(crop);
    // Each further turn is a further chance to be wrong.
    const float least = isUsual(turn) ? candidates_.leastScore() : traits_.likely;
    std::vector<Candidate> found;
    for (Object& object :
         network_->find(*runner_, picture, window, {crop.width, crop.height}, turn, least)) {
      const bool cutOff = levels_[level].cutOff(object.box, crop);
      found.push_back({.object = std::move(object), .turn = turn, .cutOff = cutOff});
    }
    if (redetects(level)) {
      areas_.push_back(window);
      candidates_.missIn(window);
    }
    candidates_.offer(std::move(found));
  }

  void verifyDue(const search::FrameContext& frame) {
    std::vector<Candidate*> due;
    for (Candidate& candidate : candidates_.all()) {
      if (traits_.verifiesUpClose && candidate.untilDue <= 0s) {
        due.push_back(&candidate);
        areas_.push_back(PatchVerifier::areaAround(candidate.object.box));
      }
    }
    frame.workers.forEach(int(due.size()), [&](int index, int worker) {
      Candidate& candidate = *due[index];
      candidates_.take(candidate,
                       verifiers_[worker].verify(frame.picture, candidate.object.box,
                                                 candidate.turn, candidates_.leastScore()),
                       frame.pace);
    });
  }

  /// An old box would mislead a tracker. Without patches, it is known to hold only once a period
  /// has brought no pass, and so no change.
  bool reportable(const Candidate& candidate, Duration period) const {
    const float side = candidate.object.box.longerSide();
    return candidate.seen &&
           (traits_.verifiesUpClose || candidate.sinceSeen == 0s || candidate.sinceSeen > period) &&
           side * kSizeSlack >= float(sizes_.least) && side <= kSizeSlack * float(sizes_.most);
  }

  Object report(const Candidate& candidate, const search::Request& request) const {
    Object object = candidate.object;
    object.box = intersection(object.box, BoxF::of(request.frame.picture.size()));
    object.boxError = traits_.boxError;
    const float score = object.confidence;
    object.state = score >= traits_.likely ? ObjectState::Confirmed : ObjectState::Tentative;
    // A verified score that speaks for the object serves as a probability.
    if (!traits_.verifiesUpClose || score < traits_.neutral)
      object.weight =
          std::clamp((score - traits_.neutral) / (traits_.sure - traits_.neutral), -1.F, 1.F);
    if (candidate.sinceSeen > 0s) {
      object.origin = ObjectOrigin::Tracked;
      object.landmarks.reset();
    }
    if (object.label == kFaceLabel)
      object.parent = personOf(object.box, request.known.objects);
    return object;
  }

  std::shared_ptr<const Network> network_;
  const Traits& traits_;
  bool thorough_;
  search::SizeRange sizes_;
  std::vector<Level> levels_;
  Candidates candidates_;

  // Of this frame.
  std::vector<BoxF> areas_;  ///< Where known objects were looked for again.
  std::int64_t windows_ = 0;

  Workers* workers_ = nullptr;
  std::optional<network::Runner> runner_;
  std::vector<PatchVerifier> verifiers_;  ///< One for each worker.
};

}  // namespace

void addDetectors(const Networks& networks, search::Detectors& detectors, bool thorough) {
  for (const std::shared_ptr<const Network>& network : networks)
    detectors.push_back(std::make_unique<NetworkDetector>(network, thorough));
}

}  // namespace spot::network_detector
