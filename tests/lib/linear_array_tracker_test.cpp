// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "base/error.h"
#include "base/workers.h"
#include "linear_array/bhattacharyya.h"
#include "linear_array/engine.h"
#include "linear_array/tracker.h"
#include "linear_array/weights.h"
#include "support/footage.h"
#include "support/targets.h"

namespace spot::linear_array {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr TrackerConfig kColor{};
constexpr TrackerConfig kHog{.features = Features::Hog};

/// A bright cone of red and green, on a blue ground that brightens to the right. An empty box
/// leaves it out.
test::OwnedFrame scene(const BoxF& target, Size size = {320, 240}) {
  test::OwnedFrame frame(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const PointF point{float(x) + 0.5F, float(y) + 0.5F};
      std::array levels{30 + x * 2 / 3, 170, 120};
      if (target.contains(point)) {
        const float dx = (point.x - target.center().x) / target.width;
        const float dy = (point.y - target.center().y) / target.height;
        levels = {int(250 - 250 * std::hypot(dx, dy)), 90, dy < 0 ? 200 : 70};
      }
      frame.plane(0).at(x, y) = levels[0];
      frame.plane(1).at(x / 2, y / 2) = levels[1];
      frame.plane(2).at(x / 2, y / 2) = levels[2];
    }
  }
  return frame;
}

/// The scene as the sensor gives it, with the target `offset` from a tracker's home.
class Sensor {
 public:
  Sensor(const Tracker& tracker, Offset offset) : luma_(kSize) {
    const test::OwnedFrame frame =
        scene({float(tracker.home().x + offset.x), float(tracker.home().y + offset.y),
               float(tracker.region().width), float(tracker.region().height)},
              kSize);
    frame.picture().sampleLuma(BoxF::of(kSize), luma_);
    frame.picture().sampleChroma(BoxF::of(kSize), kSize, chroma_);
  }

  operator SensorPicture() const {
    return {luma_.row(0), chroma_.blue.row(0), chroma_.red.row(0), luma_.stride()};
  }

 private:
  static constexpr Size kSize{256, 240};

  Image<std::uint8_t> luma_;
  Chroma chroma_;
};

constexpr Offset kJump{4, -4};

/// The estimates when the target jumps, and then stays where the window has gone.
std::vector<Estimate> followJump(const MachineConfig& machineConfig, const TrackerConfig& config) {
  Machine machine(machineConfig);
  Tracker tracker(machine, config, 7);
  const Sensor still(tracker, {});
  tracker.start(still);
  return {tracker.step(Sensor(tracker, kJump)), tracker.step(still)};
}

TEST(ArrayTracker, ThePapersTrackersHoldOneFrameIntervalAnd64LineMemories) {
  const MachineConfig wica;
  for (const auto& [config, reads] : {std::pair{kColor, 147'840}, {kHog, 92'160}}) {
    Machine machine(wica);
    Tracker tracker(machine, config);
    EXPECT_EQ(tracker.plan().layout(), Layout::Columns);
    tracker.start(Sensor(tracker, {}));
    machine.resetCounts();
    tracker.step(Sensor(tracker, kJump));

    EXPECT_EQ(tracker.profile().regionReads(), reads);
    EXPECT_EQ(tracker.profile().total(), machine.counts());
    EXPECT_EQ(frameIntervals(wica, machine.counts().lineIntervals), 1);
    EXPECT_EQ(modelFrameIntervals(wica, reads), 1);
    EXPECT_LE(machine.counts().peakLineMemories, 64);
    EXPECT_EQ(rehearse(wica, config).total().peakLineMemories, machine.counts().peakLineMemories);
    EXPECT_NO_THROW(machine.allocate(64));
  }
  EXPECT_EQ(colorAccesses(320, kColor.colorRegion), 147'840);
  EXPECT_EQ(hogAccesses(320, kHog.hog), 92'160);
}

TEST(ArrayTracker, ARegionOf22By22DoesNotHoldOneFrameInterval) {
  const MachineConfig wica;
  const Profile profile = rehearse(wica, {.colorRegion = {22, 22}});
  EXPECT_EQ(profile.regionReads(), colorAccesses(320, {22, 22}));
  EXPECT_EQ(frameIntervals(wica, profile.total().lineIntervals), 2);
  EXPECT_EQ(modelFrameIntervals(wica, profile.regionReads()), 2);
}

TEST(ArrayTracker, ThePeakIsExactlyWhatItNeeds) {
  for (const TrackerConfig& config : {kColor, kHog}) {
    const int peak = rehearse({}, config).total().peakLineMemories;
    EXPECT_NO_THROW(followJump({.lineMemories = peak}, config));
    EXPECT_THAT([&] { followJump({.lineMemories = peak - 1}, config); },
                ThrowsMessage<OutOfLineMemory>(HasSubstr("needs " + std::to_string(peak))));
  }
}

TEST(ArrayTracker, FindsAJumpWithAnyWordWidthAndNumberOfParticles) {
  for (TrackerConfig config : {kColor, kHog}) {
    for (const auto& [wordBits, particles] : {std::pair{8, 320}, {10, 150}, {10, 700}, {16, 320}}) {
      SCOPED_TRACE(testing::Message() << wordBits << " bits, " << particles << " particles");
      config.particles = particles;
      config.hog.block = {15, 15};  // Its bins must fit 8 bits.
      const Estimate found = followJump({.lineMemories = 128, .wordBits = wordBits}, config)[0];
      EXPECT_NEAR(found.offset.x, kJump.x, 1.5);
      EXPECT_NEAR(found.offset.y, kJump.y, 1.5);
      EXPECT_LT(found.distance, found.worstDistance / 5);
    }
  }
}

TEST(ArrayTracker, EveryLayoutGivesTheSameEstimates) {
  for (TrackerConfig config : {kColor, kHog}) {
    for (const int particles : {15, 333}) {
      config.particles = particles;
      config.layout = Layout::Columns;
      const std::vector<Estimate> expected = followJump({}, config);
      config.layout = particles == 15 ? Layout::SingleRow : Layout::MultipleRows;
      EXPECT_EQ(followJump({}, config), expected);
      EXPECT_EQ(rehearse({}, config).regionReads(),
                particles * (config.features == Features::Hog ? 4 * 9 * 8 : 21 * 22));
    }
  }
}

TEST(ArrayTracker, TargetsTakeTurnsOnOneMachineAndTheirCostsAdd) {
  Machine machine;
  Tracker color(machine, kColor, 7);
  Tracker hog(machine, kHog, 7);
  color.start(Sensor(color, {}));
  hog.start(Sensor(hog, {}));
  machine.resetCounts();
  EXPECT_EQ(color.step(Sensor(color, kJump)), followJump({}, kColor)[0]);
  EXPECT_EQ(hog.step(Sensor(hog, kJump)), followJump({}, kHog)[0]);
  Counts both = color.profile().total();
  both += hog.profile().total();
  EXPECT_EQ(both, machine.counts());
  EXPECT_EQ(frameRate(machine.config(), both), 15);
}

TEST(ArrayTracker, EveryInstructionSetGivesTheSameEstimates) {
  const std::vector<Estimate> color = followJump({}, kColor);
  const std::vector<Estimate> hog = followJump({}, kHog);
  test::forEachTarget([&] {
    EXPECT_EQ(followJump({}, kColor), color);
    EXPECT_EQ(followJump({}, kHog), hog);
  });
}

TEST(ArrayTracker, RefusesWhatItCannotRun) {
  Machine machine;
  const std::vector<std::pair<TrackerConfig, const char*>> refusals{
      {{.particles = 0}, "particles"},
      {{.picture = {321, 240}}, "picture's width"},
      {{.picture = {256, 1025}}, "picture's height"},
      {{.colorRegion = {0, 22}}, "region's width"},
      {{.colorRegion = {21, 239}}, "no room"},
      {{.hueBins = 30}, "multiple of 4"},
      {{.features = Features::Hog, .hog = {.block = {32, 32}}}, "pixels of a block"},
      {{.features = Features::Hog, .hog = {.step = {0, 4}}}, "step"},
      {{.layout = Layout::SingleRow}, "6720 processing elements"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { Tracker(machine, refusal.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(refusal.second)));
  }
  Tracker tracker(machine, kColor);
  EXPECT_THROW(tracker.step(Sensor(tracker, {})), std::invalid_argument);
  EXPECT_THROW(tracker.start({}), std::invalid_argument);
}

TEST(Bhattacharyya, FixedPointFollowsTheFormula) {
  std::mt19937 random(8);
  for (const int votes : {256, 462, 5000}) {
    Machine machine({.elements = 1});
    const Bhattacharyya format(machine, votes, 1, 1.0);
    for (int trial = 0; trial < 20; ++trial) {
      // The second histogram is the first moved by `trial` bins: from equal to disjoint.
      std::array<std::array<int, 40>, 2> counts{};
      for (int vote = 0; vote < votes; ++vote) {
        const size_t bin = random() % 16;
        ++counts[0].at(bin);
        ++counts[1].at(bin + trial);
      }
      double coefficient = 0;
      Accumulator sum = format.newSum();
      std::vector<Line> roots = machine.allocate(2);
      for (size_t bin = 0; bin < 40; ++bin) {
        coefficient += std::sqrt(double(counts[0].at(bin)) * counts[1].at(bin)) / votes;
        for (size_t side = 0; side < 2; ++side) {
          Accumulator count(machine, votes);
          count.set(counts.at(side).at(bin));
          format.root(roots[side], count);
        }
        format.addTerm(sum, roots[0], roots[1]);
      }
      format.finish(roots[0], sum);
      // Counts that pass a word lose their low bits: under one of 512 or more in each of 16 bins.
      const double tolerance = 0.01 + (votes > machine.maxWord() ? 16 / 512.0 : 0);
      EXPECT_NEAR(double(machine.first(roots[0]).value()) * format.unit(), 1 - coefficient,
                  tolerance);
    }
  }
}

TEST(Weights, TheMeanAndTheCopiesFollowTheLikelihoods) {
  constexpr int kCount = 500;
  constexpr double kRate = 0.03;
  std::mt19937 random(9);
  std::vector<Word> distances(kCount);
  std::vector<Word> positions(kCount);
  std::vector<double> exact(kCount);
  for (int i = 0; i < kCount; ++i) {
    distances[i] = 700 + random() % 300;  // exp(-kRate * 700) is far below a word's reach.
    positions[i] = distances[i] - random() % 100;
    exact[i] = std::exp(-kRate * distances[i]);
  }
  const double total = std::reduce(exact.begin(), exact.end());

  Machine machine;
  std::vector<Batch> batches;
  for (const auto& [first, count] : {std::pair{0, 320}, {320, kCount - 320}}) {
    batches.push_back({first, count, {Line(machine), Line(machine)}, Line(machine)});
    machine.read(batches.back().weight, std::span(distances).subspan(first, count));
    machine.read(batches.back().position[0], std::span(positions).subspan(first, count));
  }
  const DistanceRange range = computeLikelihoods(machine, batches, kRate);
  EXPECT_EQ(range.least.value(), *std::min_element(distances.begin(), distances.end()));
  EXPECT_EQ(range.most.value(), *std::max_element(distances.begin(), distances.end()));

  normalize(machine, batches);
  const std::vector<Scalar> cumulative = cumulate(machine, batches);
  EXPECT_NEAR(std::remainder(std::log2(cumulative.back().value()), 1), 0, 0.01);
  EXPECT_NEAR(std::ldexp(weightedMean(machine, batches, 0, cumulative.back()).value(),
                         -Particles::kMeanBits),
              std::inner_product(exact.begin(), exact.end(), positions.begin(), 0.0) / total, 5);

  for (const int draw : {0, 12345, 32767}) {
    const std::vector<int> ancestors = resample(cumulative, machine.scalar(draw));
    ASSERT_EQ(ancestors.size(), kCount);
    for (int i = 0; i < kCount; ++i) {
      const double share = exact[i] / total * kCount;
      ASSERT_NEAR(std::count(ancestors.begin(), ancestors.end(), i), share, 1.1 + 0.15 * share);
    }
  }
}

class ArrayEngine : public testing::TestWithParam<tracking::Model> {
 protected:
  Engine engine;
  tracking::FilterFactory factory = engine.filters({.model = GetParam()});
  std::unique_ptr<tracking::TargetFilter> filter = factory(1);
  BoxF target{60, 70, 40, 60};

  void start() { filter->start(scene(target).picture(), target); }
  void step(const BoxF& box) { filter->step(scene(box).picture(), kNominalFramePeriod); }
};

TEST_P(ArrayEngine, PutsTheBoxOnTheFrameThatItWasMeasuredIn) {
  start();
  for (int frame = 0; frame < 16; ++frame) {
    // A box that was a frame late would be 8 pixels off.
    target.x += frame < 10 ? 8 : -8;
    target.y += 2;
    step(target);
    ASSERT_NEAR(filter->box().x, target.x, 4.5) << frame;
    ASSERT_NEAR(filter->box().y, target.y, 4.5) << frame;
    ASSERT_GT(filter->confidence(), 0.5) << frame;
  }
  std::vector<PointF> centers;
  filter->sampleParticles(50, centers);
  ASSERT_EQ(centers.size(), 50);
  for (const PointF center : centers)
    EXPECT_TRUE(target.contains(center));

  step({});
  EXPECT_LT(filter->confidence(), 0.25);
}

TEST_P(ArrayEngine, ADetectionMovesAndResizesIt) {
  start();
  const BoxF far{200, 100, 60, 90};
  filter->correct(far, 0);
  EXPECT_EQ(filter->box(), target);
  filter->correct(far, 1);
  step(far);
  EXPECT_GT(iou(filter->box(), far), 0.8);
}

TEST_P(ArrayEngine, StaysFiniteOnFlatPicturesAndWildBoxes) {
  for (const Size size : {Size{1, 1}, {64, 48}}) {
    const test::OwnedFrame flat(size);
    for (const BoxF& box : {BoxF{5, 5, 20, 20}, {-1e30F, 0, 1e30F, 1e-9F}, {NAN, 0, NAN, -1}}) {
      filter->start(flat.picture(), box);
      for (const Duration elapsed : {Duration(0), Duration::max(), Duration(-5)}) {
        filter->correct(box, 0.5F);
        filter->step(flat.picture(), elapsed);
        EXPECT_TRUE(BoxF::of(size).grown(0.01F, 0.01F).contains(filter->box().center()));
        EXPECT_EQ(filter->confidence(), 0);
      }
    }
  }
}

TEST_P(ArrayEngine, AddsUpItsFiltersOnAnyThreads) {
  const test::OwnedFrame frame = scene(target);
  const Picture picture = frame.picture();
  std::array filters{factory(1), factory(2), factory(3)};
  for (const auto& each : filters)
    each->start(picture, target);
  EXPECT_EQ(engine.takeCost().turns, 3);

  Workers(0).forEach(3, [&](int i, int) { filters.at(i)->step(picture, kNominalFramePeriod); });
  const Engine::Cost cost = engine.takeCost();
  EXPECT_EQ(cost.turns, 3);
  EXPECT_EQ(cost.counts.reads,
            3 * rehearse({}, GetParam() == tracking::Model::Hog ? kHog : kColor).total().reads);
  EXPECT_EQ(frameRate(Engine::kMachine, cost.counts), 10);
  EXPECT_EQ(engine.takeCost().counts, Counts{});
}

INSTANTIATE_TEST_SUITE_P(Models, ArrayEngine,
                         testing::Values(tracking::Model::Auto, tracking::Model::Hog));

TEST(ArrayEngineSettings, AreRefusedByName) {
  EXPECT_THAT([] { Engine().filters({.model = tracking::Model::Adaptive}); },
              ThrowsMessage<Error>(HasSubstr("model=adaptive")));
  EXPECT_THAT([] { Engine().filters({.model = tracking::Model::Fused}); },
              ThrowsMessage<Error>(HasSubstr("model=fused")));
  const int needed = rehearse({}, {.particles = 4000}).total().peakLineMemories;
  EXPECT_THAT([] { Engine().filters({.particles = 4000}); },
              ThrowsMessage<Error>(AllOf(HasSubstr("particles=4000"),
                                         HasSubstr("needs " + std::to_string(needed)))));
  EXPECT_THROW(Engine().filters({.particles = 0}), Error);
}

}  // namespace
}  // namespace spot::linear_array
