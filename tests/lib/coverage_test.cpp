// SPDX-License-Identifier: LGPL-2.1-or-later
// The merge rule, and the coverage of a detector that does not state its own.
#include "support/coverage.h"

#include <gmock/gmock.h>

#include <random>

#include "search/foreign_detector.h"

namespace spot::search {
namespace {

using namespace std::chrono_literals;

Coverage merged(Coverage one, const Coverage& other) {
  one.merge(other);
  return one;
}

TEST(Coverage, ALabelIsCoveredAsFarAsAllWhoSearchForItHaveCome) {
  const Coverage detector{{{"face", 280ms, {{0, 0, 50, 50}}, 40, 320ms}}};
  const Coverage both = merged(detector, {{{kAnyLabel, 0ms, {{20, 20, 100, 100}}}}});
  EXPECT_EQ(*both.find("Face"), (LabelCoverage{"face", 280ms, {{20, 20, 30, 30}}, 40, 320ms}));
  EXPECT_EQ(both.find("plate")->lag, 0ms);
  EXPECT_EQ(detector.find("plate"), nullptr);
  EXPECT_FALSE(merged(detector, {{{"face"}}}).find("face")->lag);
  EXPECT_EQ(merged(detector, {{{"car"}}}).find("face")->lag, 280ms);
}

TEST(Coverage, TheOrderOfProducersDoesNotMatter) {
  constexpr std::array kLabels = {kAnyLabel, "face", "car"};
  std::minstd_rand random(1);
  const auto any = [&] {
    Coverage coverage;
    for (const char* label : kLabels) {
      const int lag = int(random() % 8);
      if (lag < 5)
        coverage.labels.push_back({label, lag < 4 ? std::optional(lag * 40ms) : std::nullopt});
    }
    return coverage;
  };
  for (int round = 0; round < 500; ++round) {
    const std::array producers = {any(), any(), any()};
    const Coverage one = merged(merged(producers[0], producers[1]), producers[2]);
    const Coverage other = merged(producers[2], merged(producers[1], producers[0]));
    for (const char* label : kLabels) {
      ASSERT_EQ(!one.find(label), !other.find(label));
      if (one.find(label)) {
        ASSERT_EQ(one.find(label)->lag, other.find(label)->lag);
      }
    }
  }
}

std::optional<Duration> lagAfter(ForeignDetector& detector, bool found) {
  Scene scene;
  detector.addTo(scene, std::vector<Object>(found ? 1 : 0), kNominalFramePeriod);
  return test::coverageOf(scene).lag;
}

TEST(ForeignDetector, LearnsHowLongASilenceMayHideAnObject) {
  for (const int interval : {1, 5, 25, 100}) {
    ForeignDetector detector;
    for (int frame = 0; frame < 6 * interval; ++frame) {
      const auto lag = lagAfter(detector, frame % interval == 0 && frame < 3 * interval);
      if (frame >= 2 * interval) {
        ASSERT_EQ(lag, std::min(frame - 2 * interval, interval - 1) * kNominalFramePeriod)
            << "interval " << interval << ", frame " << frame;
      }
    }
  }
}

TEST(ForeignDetector, SilenceSaysNothingUnlessADetectorIsKnownToBeThere) {
  ForeignDetector unknown;
  EXPECT_FALSE(lagAfter(unknown, false));
  ForeignDetector everyFrame(40ms);
  EXPECT_EQ(lagAfter(everyFrame, false), 0ms);
  ForeignDetector everyTenth(400ms);
  EXPECT_EQ(lagAfter(everyTenth, false), 360ms);
}

}  // namespace
}  // namespace spot::search
