// SPDX-License-Identifier: LGPL-2.1-or-later
#include "linear_array/engine.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <string>
#include <utility>

#include "base/error.h"
#include "linear_array/tracker.h"
#include "tracking/bounds.h"

namespace spot::linear_array {
namespace {

/// Motion::spread in target sizes, and Motion::persistence, both for a nominal frame period.
constexpr double kSpread = 0.35;
constexpr double kPersistence = 0.8;

/// The distances at which confidence is 1/2.
constexpr double kDoubtfulColor = 0.25;
constexpr double kDoubtfulHog = 0.045;

Features featuresOf(tracking::Model model) {
  const auto refuse = [](const std::string& name) {
    return Error(Error::Kind::Setting, "engine=linear-array cannot run model=" + name +
                                           ": choose model=color or model=hog, or engine=native");
  };
  if (model == tracking::Model::Adaptive)
    throw refuse("adaptive");
  if (model == tracking::Model::Fused)
    throw refuse("fused");
  return model == tracking::Model::Hog ? Features::Hog : Features::Color;
}

}  // namespace

struct Engine::Ledger {
  std::mutex mutex;
  Cost cost;  ///< Under `mutex`.
};

/// Stands for the camera's sensor, its scaler and the host processor that aims them. A turn leaves
/// nothing in the line memory, so each filter can have a machine of its own and cost the same.
class Engine::Filter final : public tracking::TargetFilter {
 public:
  Filter(std::shared_ptr<Ledger> ledger, const TrackerConfig& config, std::uint64_t seed)
      : ledger_(std::move(ledger)),
        usesColor_(config.features == Features::Color),
        machine_(kMachine),
        tracker_(machine_, config, seed),
        luma_({config.picture.width, config.picture.height}) {}

  void start(const Picture& picture, const BoxF& box) override {
    bounds_ = picture.size();
    box_ = tracking::clampedTo(box, bounds_);
    confidence_ = 1;
    lastPeriods_ = 1;
    tracker_.start(sense(picture));
    payForTurn();
  }

  void step(const Picture& picture, Duration elapsed) override {
    bounds_ = picture.size();
    const double periods = std::clamp(inNominalFrames(elapsed), 0.1, 10.0);
    const Offset pixel = pixelSize();
    const double spread = kSpread * std::sqrt(box_.area() * periods);
    // A velocity is in pixels a step, so a shorter step keeps less of it.
    const double persistence =
        std::pow(kPersistence, periods) * periods / std::exchange(lastPeriods_, periods);
    const Estimate estimate = tracker_.step(
        sense(picture), {{spread / pixel.x, spread / pixel.y}, std::min(persistence, 1.0)});
    payForTurn();

    box_.x += float(estimate.offset.x * pixel.x);
    box_.y += float(estimate.offset.y * pixel.y);
    box_ = tracking::clampedTo(box_, bounds_);
    confidence_ = confidenceIn(estimate);
  }

  // The particles are kept relative to the window, so they go where the box goes.
  void correct(const BoxF& detection, float trust) override {
    const BoxF seen = tracking::clampedTo(detection, bounds_);
    const float share = tracking::bounded(trust, 0, 1);
    box_ = {std::lerp(box_.x, seen.x, share), std::lerp(box_.y, seen.y, share),
            std::lerp(box_.width, seen.width, share), std::lerp(box_.height, seen.height, share)};
  }

  // The paper's models are fixed.
  void learn(const Picture&, Duration) override {}

  BoxF box() const override { return box_; }
  float confidence() const override { return confidence_; }

  void sampleParticles(int most, std::vector<PointF>& centers) const override {
    const std::vector<Offset> particles = tracker_.particles();
    const size_t count = std::min(particles.size(), size_t(std::max(most, 0)));
    const Offset pixel = pixelSize();
    const PointF center = box_.center();
    for (size_t i = 0; i < count; ++i) {
      const Offset& particle = particles[i * particles.size() / count];
      centers.push_back(
          {center.x + float(particle.x * pixel.x), center.y + float(particle.y * pixel.y)});
    }
  }

 private:
  /// The best particle must be near the reference, and nearer than the surroundings are.
  float confidenceIn(const Estimate& estimate) const {
    const double doubt = estimate.distance / (usesColor_ ? kDoubtfulColor : kDoubtfulHog);
    const double contrast =
        estimate.worstDistance > 0 ? 1 - estimate.distance / estimate.worstDistance : 0;
    return float(std::min(std::exp2(-doubt * doubt), contrast));
  }

  /// Of a sensor pixel in the picture, when the target fills the region.
  Offset pixelSize() const {
    const Extent region = tracker_.region();
    return {box_.width / double(region.width), box_.height / double(region.height)};
  }

  SensorPicture sense(const Picture& picture) {
    const Offset pixel = pixelSize();
    const Offset home = tracker_.home();
    const Size size = luma_.size();
    const BoxF window{box_.x - float(home.x * pixel.x), box_.y - float(home.y * pixel.y),
                      float(size.width * pixel.x), float(size.height * pixel.y)};
    picture.sampleLuma(window, luma_);
    if (!usesColor_)
      return {.luma = luma_.row(0), .stride = luma_.stride()};
    picture.sampleChroma(window, size, chroma_);
    return {luma_.row(0), chroma_.blue.row(0), chroma_.red.row(0), luma_.stride()};
  }

  void payForTurn() {
    const std::lock_guard lock(ledger_->mutex);
    ++ledger_->cost.turns;
    ledger_->cost.counts += tracker_.profile().total();
    machine_.resetCounts();
  }

  std::shared_ptr<Ledger> ledger_;
  bool usesColor_;
  Machine machine_;
  Tracker tracker_;
  Image<std::uint8_t> luma_;
  Chroma chroma_;
  Size bounds_;
  BoxF box_;
  float confidence_ = 0;
  double lastPeriods_ = 1;
};

Engine::Engine() : ledger_(std::make_shared<Ledger>()) {}

tracking::FilterFactory Engine::filters(const tracking::FilterOptions& options) const {
  const TrackerConfig config{.features = featuresOf(options.model), .particles = options.particles};
  try {
    const int needed = rehearse(kMachine, config).total().peakLineMemories;
    if (needed > kMachine.lineMemories)
      throw OutOfLineMemory(needed, kMachine.lineMemories);
  } catch (const OutOfLineMemory& error) {
    throw Error(Error::Kind::Setting,
                "engine=linear-array cannot hold particles=" + std::to_string(options.particles) +
                    ": " + error.what() + ". Use fewer particles, or engine=native");
  } catch (const std::invalid_argument& error) {
    throw Error(Error::Kind::Setting, std::string("engine=linear-array: ") + error.what());
  }
  return [ledger = ledger_, config](std::uint64_t seed) {
    return std::make_unique<Filter>(ledger, config, seed);
  };
}

Engine::Cost Engine::takeCost() {
  const std::lock_guard lock(ledger_->mutex);
  return std::exchange(ledger_->cost, {});
}

}  // namespace spot::linear_array
