// SPDX-License-Identifier: LGPL-2.1-or-later
// Silhouettes, moving objects and alarms, on real pictures that are moved and lit on purpose.
#include "background/segmenter.h"

#include <gmock/gmock.h>

#include "background/motion_alarm.h"
#include "grey_footage.h"
#include "support/weather.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Segmenter, LeavesAGapInTheSequenceWhereverAChangeMayHaveBeenMissed) {
  Camera camera;
  Motion last = camera.show(campus());
  const auto stepTo = [&](const cv::Mat& picture) {
    const Motion motion = camera.show(picture);
    EXPECT_EQ(motion.source, last.source);
    return motion.sequence - std::exchange(last, motion).sequence;
  };
  EXPECT_EQ(stepTo(campus()), 1);
  camera.segmenter.skip(40ms);
  EXPECT_GT(stepTo(campus()), 1);
  camera.segmenter.reset();
  EXPECT_GT(stepTo(campus()), 1);
  EXPECT_GT(stepTo(campus()(cv::Rect(0, 0, 99, 99))), 1);
  EXPECT_NE(Camera().show(campus()).source, last.source);
}

/// The campus, with dark figures that are 30 by 80.
cv::Mat withFigures(std::initializer_list<cv::Point> corners) {
  cv::Mat picture = campus().clone();
  for (const cv::Point corner : corners)
    picture(cv::Rect(corner, cv::Size(30, 80))) = 15;
  return picture;
}

TEST(Segmenter, NeverChangesAMotionThatIsHeld) {
  Camera camera;
  camera.show(campus());
  const Motion held = camera.show(withFigures({{400, 280}}));
  camera.show(campus(), 20);
  EXPECT_EQ(held.changedIn(Box::of(held.size)), 30 * 80);
}

TEST(Foreground, KeepsWhatStandsStillAndChangeForgetsIt) {
  for (const BackgroundMode mode : {BackgroundMode::Foreground, BackgroundMode::Change}) {
    Camera camera(mode);
    camera.show(campus());
    camera.show(withFigures({{400, 280}}));
    EXPECT_THAT(camera.boxes(), ElementsAre(Box{400, 280, 30, 80}));
    camera.show(withFigures({{400, 280}}), 125);
    EXPECT_EQ(camera.boxes().size(), mode == BackgroundMode::Foreground ? 1 : 0);
  }
}

TEST(Foreground, LeavesNoGhostOfWhatWasInTheFirstPicture) {
  Camera camera(BackgroundMode::Foreground);
  camera.show(withFigures({{400, 280}}));
  const Motion motion = camera.show(withFigures({{470, 280}}));
  EXPECT_THAT(camera.boxes(), ElementsAre(Box{470, 280, 30, 80}));
  EXPECT_EQ(motion.changedIn({390, 270, 50, 100}), 0);
}

// https://github.com/blakeblackshear/frigate/issues/2842
TEST(Foreground, SeesThroughAChangeOfLightAndAFlash) {
  const cv::Mat scene = withFigures({{400, 280}});
  for (const auto& [gain, offset] : {std::pair{0.5, 0.0}, {1.0, 45.0}, {1.3, 0.0}}) {
    Camera camera(BackgroundMode::Foreground);
    camera.show(campus());
    camera.show(scene, 3);
    EXPECT_FALSE(camera.show(lit(scene, gain, offset)).cut);
    EXPECT_THAT(camera.boxes(), ElementsAre(Box{400, 280, 30, 80})) << gain;
    camera.show(lit(scene, gain, offset), 20);
    camera.show(lit(scene, 0, 255), 2);
    EXPECT_THAT(camera.boxes(), IsEmpty());
    camera.show(lit(scene, gain, offset));
    EXPECT_THAT(camera.boxes(), ElementsAre(Box{400, 280, 30, 80})) << gain;
  }
}

TEST(Foreground, StartsAgainAtACutAndAfterTheCameraWasMoved) {
  const auto view = [](int x, int y) { return campus()(cv::Rect({x, y}, cartoon()[0].size())); };
  Camera camera(BackgroundMode::Foreground);
  camera.show(cartoon()[0], 5);
  const Motion atCut = camera.show(view(300, 0));
  EXPECT_TRUE(atCut.cut);
  EXPECT_EQ(atCut.changedIn(Box::of(atCut.size)), 0);

  camera.show(view(300, 0), 5);
  EXPECT_FALSE(camera.show(view(360, 45)).cut);
  EXPECT_THAT(camera.boxes(), testing::Not(IsEmpty()));
  camera.show(view(360, 45), 55);
  EXPECT_THAT(camera.boxes(), IsEmpty());
}

TEST(MovingObjects, ArePartedWhereTheyTouchAndJoinedAcrossAnObstacle) {
  Camera camera(BackgroundMode::Foreground);
  camera.show(campus());
  cv::Mat picture = withFigures({{400, 280}, {445, 285}});
  picture(cv::Rect(380, 350, 110, 5)) = 15;  // A shadow that both stand on.
  camera.show(picture);
  EXPECT_THAT(camera.boxes(),
              testing::UnorderedElementsAre(Box{400, 280, 30, 80}, Box{445, 285, 30, 80}));

  picture = withFigures({{400, 280}});
  const cv::Rect rail(390, 305, 50, 8);
  campus()(rail).copyTo(picture(rail));
  camera.show(picture);
  EXPECT_THAT(camera.boxes(), ElementsAre(Box{400, 280, 30, 80}));
}

/// The times at which an alarm starts and stops.
std::vector<double> alarmsIn(double seconds, int rate, const auto& pictureAt,
                             const AlarmSettings& settings = {}) {
  MotionAlarm alarm;
  std::vector<double> changes;
  for (int frame = 0; frame < seconds * rate; ++frame) {
    const double time = double(frame) / rate;
    if (alarm.update(planeOf(pictureAt(time)), Range::Full, Duration(1s) / rate, settings))
      changes.push_back(time);
  }
  return changes;
}

auto between(double from, double to) { return testing::AllOf(testing::Ge(from), testing::Le(to)); }

cv::Mat yard() { return campus()(cv::Rect(280, 240, 400, 300)); }
constexpr double kRoadX = 200;
constexpr double kRoadY = 60;

TEST(MotionAlarm, IsRaisedByAWalkerOfTwentyPixelsAndNotByWeatherOrLight) {
  for (const auto& [name, weather] : test::allWeathers(7)) {
    for (const int rate : {10, 25}) {
      // A light walker is the more like rain and snow, but would burn out on a lit road.
      const bool light = rate == 25 && (name.ends_with("snow") || name == "rain");
      const test::Walker walker{.start = {kRoadX, kRoadY}, .contrast = light ? 50 : -50};
      const auto pictureAt = [&, &weather = weather](double time) {
        const cv::Mat picture = weather(yard(), time);
        return time < 4 ? picture : walker.drawnOn(picture, time - 4);
      };
      // Streaks of two pixels, over a tenth of the picture, hide such a walker at times.
      const double latest = name == "downpour" ? 5.5 : 4.5;
      EXPECT_THAT(alarmsIn(latest + 0.01, rate, pictureAt), ElementsAre(between(4, latest)))
          << name << " at " << rate;
    }
  }
}

TEST(MotionAlarm, IsRaisedByOneWhoWasThereFromTheStartOrComesInAtTheEdge) {
  for (const double x : {kRoadX, -8.0}) {
    const test::Walker walker{.start = {x, kRoadY}, .height = 50};
    EXPECT_THAT(alarmsIn(1, 15, [&](double time) { return walker.drawnOn(yard(), time); }),
                ElementsAre(between(0, 0.5)))
        << x;
  }
}

TEST(MotionAlarm, IsRaisedAtAnyPaceAndFrameRate) {
  struct Case {
    double pace;
    int rate;
    double latest;
  };
  for (const auto [pace, rate, latest] :
       {Case{0.15, 25, 1}, {3, 10, 0.5}, {0.8, 60, 0.5}, {0.8, 5, 0.5}, {0.8, 1, 2}}) {
    const test::Walker walker{{100, kRoadY}, 40, 50, pace};
    const auto pictureAt = [&](double time) {
      return time < 1 ? yard() : walker.drawnOn(yard(), time - 1);
    };
    EXPECT_THAT(alarmsIn(1.01 + latest, rate, pictureAt), ElementsAre(between(1, 1 + latest)))
        << pace << " at " << rate;
  }
}

TEST(MotionAlarm, IsRaisedByACrowdAndByALargeThingCloseBy) {
  const auto crowd = [](double time) {
    cv::Mat picture = yard();
    for (int i = 0; i < 12 && time >= 1; ++i)
      picture = test::Walker{{20. + 30 * i, 40. + 15 * i}, 30, 50}.drawnOn(picture, time);
    return picture;
  };
  EXPECT_THAT(alarmsIn(2, 10, crowd), ElementsAre(between(1, 1.5)));
  const auto lorry = [](double time) {
    cv::Mat picture = yard().clone();
    picture(cv::Rect(0, 40, int(std::max(time - 1, 0.0) * 300), 220)) = 20;
    return picture;
  };
  EXPECT_THAT(alarmsIn(2, 10, lorry), ElementsAre(between(1, 1.5)));
}

TEST(MotionAlarm, TakesItsLeastAreaAndThreshold) {
  const auto walking = [](double time) {
    return time < 1 ? yard() : test::Walker{{kRoadX, kRoadY}, 40}.drawnOn(yard(), time);
  };
  EXPECT_EQ(alarmsIn(3, 10, walking, {.leastArea = 0.001, .threshold = 30}).size(), 1);
  EXPECT_THAT(alarmsIn(3, 10, walking, {.leastArea = 0.01}), IsEmpty());
  EXPECT_THAT(alarmsIn(3, 10, walking, {.threshold = 60}), IsEmpty());
}

TEST(MotionAlarm, IgnoresNoiseABlipAndAPause) {
  cv::RNG random(3);
  int x = 300;
  const auto pictureAt = [&](double time) {
    const long i = std::lround(time * 25);
    x += (i >= 10 && i < 20) || (i >= 28 && i < 35) ? 5 : 0;
    cv::Mat picture = grainy(withFigures({{x, 280}}), 9, random);
    if (i == 3)
      picture(cv::Rect(0, 400, 100, 100)) += 30;
    return picture;
  };
  EXPECT_THAT(alarmsIn(2.8, 25, pictureAt, {.stopDelay = 600ms}),
              ElementsAre(between(0.4, 0.9), between(1.96, 2.08)));
}

}  // namespace
}  // namespace spot::background
