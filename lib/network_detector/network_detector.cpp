// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/network_detector.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "network_detector/patch_verifier.h"
#include "network_detector/pyramid.h"

namespace spot::network_detector {
namespace {

using namespace std::chrono_literals;

/// Far above what a crowd needs.
constexpr size_t kMostCandidates = 4096;
/// Boxes that overlap by more show one object. Bodies in sight may overlap further than faces do.
constexpr double kSameObject = 0.3;
constexpr double kSameBody = 0.5;
/// An object is kept this far past the limits of size.
constexpr float kSizeSlack = 1.15F;

/// Between the patches of an object that moves by less than kLongestStride of its width meanwhile.
constexpr Duration kPatchInterval = 120ms;
constexpr float kLongestStride = 0.15F;
/// Where no pass comes by, an object gets a crop of its own: this often if it is in sight, and if
/// not.
constexpr Duration kCropInterval = 1s;
constexpr Duration kRetryInterval = 350ms;
/// A box whose object was not found again is remembered for this long.
constexpr Duration kPatience = 400ms;

/// A box to look at again.
struct Candidate {
  Object object;
  bool seen = false;
  Duration untilDue{};
  Duration sinceSeen{};
  Duration patience = kPatience;  ///< Runs out while it is not seen.
};

/// The index of the confirmed person on whose shoulders `face` sits best, or -1.
int personOf(const BoxF& face, std::span<const Object> objects) {
  int best = -1;
  float nearest = INFINITY;
  for (int index = 0; index < std::ssize(objects); ++index) {
    const BoxF& box = objects[index].box;
    if (objects[index].label != "person" || objects[index].state != ObjectState::Confirmed ||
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

/// How long an object that went from one box to the other in `time` may go without a patch.
Duration patchInterval(const BoxF& from, const BoxF& to, Duration time) {
  const float moved = std::hypot(to.center().x - from.center().x, to.center().y - from.center().y);
  const double strides = moved / (kLongestStride * from.width);
  return strides * kPatchInterval < time ? kPatchInterval
                                         : std::chrono::duration_cast<Duration>(time / strides);
}

class NetworkDetector final : public search::Detector {
 public:
  explicit NetworkDetector(std::shared_ptr<const Network> network)
      : network_(std::move(network)), traits_(network_->traits()) {}

  std::vector<std::string> labels() const override { return network_->labels(); }
  int leastSize() const override { return int(traits_.leastSide); }
  Duration refreshPeriod() const override { return traits_.refreshPeriod; }

  std::vector<Grid> layOut(Size picture, search::SizeRange sizes) override {
    sizes_ = sizes;
    levels_ = levelsFor(traits_, picture, sizes);
    std::vector<Grid> grids;
    std::ranges::transform(levels_, std::back_inserter(grids), &Level::grid);
    return grids;
  }

  search::Findings detect(const search::Request& request) override {
    const search::FrameContext& frame = request.frame;
    useWorkers(frame.workers);
    age(frame.elapsed);
    search::Findings findings;
    LabelCoverage coverage{.lag = 0s};
    verifyDue(frame, coverage.areas);
    for (size_t level = 0; level < levels_.size(); ++level) {
      for (const Box& crop : cropsOf(level, request.regions[level])) {
        pass(frame.picture, level, crop, coverage.areas);
        findings.windowsEvaluated += Level::windowsIn(crop);
      }
    }
    verifyDue(frame, coverage.areas);
    dropRepeats();
    if (candidates_.size() > kMostCandidates) {
      candidates_.resize(kMostCandidates);
      coverage = {};
    }

    for (const Candidate& candidate : candidates_) {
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

  void age(Duration elapsed) {
    for (Candidate& candidate : candidates_) {
      candidate.sinceSeen += elapsed;
      candidate.untilDue -= elapsed;
      if (!candidate.seen)
        candidate.patience -= elapsed;
    }
  }

  /// Without patches, it is the finest level that finds a known object again.
  bool hasLastWord(size_t level) const { return !traits_.verifiesUpClose && level == 0; }

  std::vector<Box> cropsOf(size_t level, std::span<const Box> regions) const {
    if (!hasLastWord(level))
      return levels_[level].crops(regions);
    std::vector<BoxF> due;
    std::vector<BoxF> known;
    for (const Candidate& candidate : candidates_)
      (candidate.untilDue <= 0s ? due : known).push_back(candidate.object.box);
    return levels_[level].crops(regions, due, known);
  }

  /// The one of the first `count` candidates that is likeliest to be `object`.
  const Candidate* candidateAt(const Object& object, size_t count) const {
    const Candidate* best = nullptr;
    double most = kSameObject;
    for (const Candidate& candidate : std::span(candidates_).first(count)) {
      const double common = iou(candidate.object.box, object.box);
      if (common > most && Network::confusable(candidate.object.label, object.label)) {
        most = common;
        best = &candidate;
      }
    }
    return best;
  }

  void pass(const Picture& picture, size_t level, const Box& crop, std::vector<BoxF>& areas) {
    const BoxF window = levels_[level].toPicture(crop);
    std::vector<Object> found = network_->decode(
        runner_->run(picture, window, {crop.width, crop.height}, traits_.padding), window);
    if (hasLastWord(level)) {
      areas.push_back(window);
      for (Candidate& candidate : candidates_) {
        if (candidate.sinceSeen > 0s && window.contains(candidate.object.box.center())) {
          candidate.seen = false;
          candidate.untilDue = kRetryInterval;
        }
      }
    }
    const size_t known = candidates_.size();
    for (Object& object : found) {
      const Candidate* same = candidateAt(object, known);
      // The tracker pairs only equal labels.
      if (same)
        object.label = same->object.label;
      if (!traits_.verifiesUpClose) {
        // One that is cut off is only a reason to look there again.
        const bool seen = !levels_[level].cutOff(object.box, crop);
        candidates_.push_back({std::move(object), seen, seen ? kCropInterval : kRetryInterval});
      } else if (!same || !same->seen) {
        candidates_.push_back({std::move(object)});
      }
    }
  }

  void verifyDue(const search::FrameContext& frame, std::vector<BoxF>& areas) {
    std::vector<Candidate*> due;
    for (Candidate& candidate : candidates_) {
      if (traits_.verifiesUpClose && candidate.untilDue <= 0s) {
        due.push_back(&candidate);
        areas.push_back(PatchVerifier::areaAround(candidate.object.box));
      }
    }
    frame.workers.forEach(int(due.size()), [&](int index, int worker) {
      Candidate& candidate = *due[index];
      take(candidate, verifiers_[worker].verify(frame.picture, candidate.object.box), frame.pace);
    });
  }

  void take(Candidate& candidate, std::optional<Object> found, Pace pace) const {
    const bool isNew = candidate.sinceSeen == 0s;
    candidate.seen = found.has_value();
    candidate.untilDue = kPatchInterval;
    if (!found) {
      if (isNew)
        candidate.patience = 0s;
      return;
    }
    // Two views err less than one.
    found->confidence = std::midpoint(candidate.object.confidence, found->confidence);
    if (pace != Pace::OnTime || found->confidence < traits_.likely)
      candidate.untilDue = 2 * kPatchInterval;
    else
      candidate.untilDue =
          isNew
              ? 1ns
              : std::max(patchInterval(candidate.object.box, found->box, candidate.sinceSeen), 1ns);
    candidate = {std::move(*found), true, candidate.untilDue};
  }

  /// Of two candidates for one object, the fresher and then the better stays.
  void dropRepeats() {
    std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.patience <= 0s; });
    std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& candidate) {
      return std::tuple(candidate.seen, -candidate.sinceSeen, candidate.object.confidence);
    });
    std::vector<Candidate> kept;
    for (Candidate& candidate : candidates_) {
      const double most = candidate.seen && !traits_.verifiesUpClose ? kSameBody : kSameObject;
      if (std::ranges::none_of(kept, [&](const Candidate& better) {
            return iou(better.object.box, candidate.object.box) > most &&
                   Network::confusable(better.object.label, candidate.object.label);
          }))
        kept.push_back(std::move(candidate));
    }
    candidates_ = std::move(kept);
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
    if (object.label == "face")
      object.parent = personOf(object.box, request.known.objects);
    return object;
  }

  std::shared_ptr<const Network> network_;
  const Traits& traits_;
  search::SizeRange sizes_;
  std::vector<Level> levels_;
  std::vector<Candidate> candidates_;

  Workers* workers_ = nullptr;
  std::optional<network::Runner> runner_;
  std::vector<PatchVerifier> verifiers_;  ///< One for each worker.
};

}  // namespace

void addDetectors(const Networks& networks, search::Detectors& detectors) {
  for (const std::shared_ptr<const Network>& network : networks)
    detectors.push_back(std::make_unique<NetworkDetector>(network));
}

}  // namespace spot::network_detector
