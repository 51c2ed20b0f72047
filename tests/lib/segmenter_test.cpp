// SPDX-License-Identifier: LGPL-2.1-or-later
// Cuts, silhouettes and moving objects, on real pictures that are moved and lit on purpose.
#include "background/segmenter.h"

#include <gmock/gmock.h>

#include <functional>
#include <opencv2/imgproc.hpp>

#include "background/motion_alarm.h"
#include "support/footage.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Shots = std::vector<cv::Mat>;

/// Full-range, and the reader's own.
Shots lumaOf(const char* sample, const test::ClipOptions& options) {
  Shots shots;
  for (test::OwnedFrame& frame : test::readClip(test::samplePath(sample), options).frames) {
    const Plane<std::uint8_t> luma = frame.plane(0);
    const bool limited = frame.frame().range == Range::Limited;
    cv::Mat(luma.height, luma.width, CV_8U, luma.data, luma.stride)
        .convertTo(shots.emplace_back(), CV_8U, limited ? 255.0 / 219 : 1, limited ? -18.6 : 0);
  }
  return shots;
}

const Shots& cartoon() {
  static const Shots shots = lumaOf("Megamind.avi", {.first = 2, .size = {360, 264}});
  return shots;
}

const cv::Mat& campus() {
  static const cv::Mat picture = lumaOf("vtest.avi", {.frames = 1}).at(0);
  return picture;
}

cv::Mat lit(const cv::Mat& picture, double gain, double offset = 0) {
  cv::Mat result;
  picture.convertTo(result, CV_8U, gain, offset);
  return result;
}

cv::Mat grainy(const cv::Mat& picture, int strength, cv::RNG& random) {
  cv::Mat grain(picture.size(), CV_8S);
  random.fill(grain, cv::RNG::UNIFORM, -strength, strength + 1);
  cv::Mat result;
  cv::add(picture, grain, result, cv::noArray(), CV_8U);
  return result;
}

class Camera {
 public:
  explicit Camera(BackgroundMode mode = BackgroundMode::Change) : mode_(mode) {}

  Motion show(const cv::Mat& picture, int times = 1) {
    Motion motion;
    while (times-- > 0) {
      motion = segmenter.analyze({picture.data, picture.cols, picture.rows, long(picture.step)},
                                 Range::Full, 40ms, {.mode = mode_});
    }
    return motion;
  }

  std::vector<Box> boxes() {
    std::vector<Box> boxes;
    for (const Object& object : segmenter.movingObjects(0.0005))
      boxes.push_back(rounded(object.box));
    return boxes;
  }

  Segmenter segmenter;

 private:
  BackgroundMode mode_;
};

std::vector<int> cutsIn(size_t frames, const std::function<cv::Mat(int)>& frameAt) {
  Camera camera;
  std::vector<int> cuts;
  for (int i = 0; i < int(frames); ++i) {
    if (camera.show(frameAt(i)).cut)
      cuts.push_back(i);
  }
  return cuts;
}

std::vector<int> cutsInCartoon(const std::function<cv::Mat(int, const cv::Mat&)>& change) {
  return cutsIn(cartoon().size(), [&](int i) { return change(i, cartoon()[i]); });
}

const std::vector<int> kCartoonCuts = {96, 152, 198};

TEST(Cuts, AreFoundInAnyLight) {
  cv::RNG random(1);
  for (const double gain : {1.0, 0.3, 0.1}) {
    const auto dim = [&](int, const cv::Mat& frame) {
      return grainy(lit(frame, gain, 4), 3, random);
    };
    EXPECT_EQ(cutsInCartoon(dim), kCartoonCuts) << gain;
  }
}

TEST(Cuts, AreFoundBetweenBarsAndUnderACaption) {
  EXPECT_EQ(cutsInCartoon([](int, const cv::Mat& frame) {
              cv::Mat boxed;
              cv::copyMakeBorder(lit(frame, 0.4, 8), boxed, 70, 70, 0, 0, cv::BORDER_CONSTANT, 0);
              return boxed;
            }),
            kCartoonCuts);
  EXPECT_EQ(
      cutsInCartoon([](int, const cv::Mat& frame) {
        cv::Mat captioned = frame.clone();
        captioned(cv::Rect(10, 215, 340, 40)) = 200;
        cv::putText(captioned, "THE NEWS AT TEN", {20, 245}, cv::FONT_HERSHEY_DUPLEX, 1, 20, 2);
        return captioned;
      }),
      kCartoonCuts);
}

TEST(Cuts, AreNotFlashes) {
  for (const auto& [gain, offset] :
       {std::pair{2.0, 0.0}, {6.0, 20.0}, {1.0, 190.0}, {0.0, 255.0}}) {
    const auto flashing = [&, gain = gain, offset = offset](int i, const cv::Mat& frame) {
      return i % 30 == 20 || i % 60 == 21 ? lit(frame, gain, offset) : frame;
    };
    EXPECT_EQ(cutsInCartoon(flashing), kCartoonCuts) << gain << " " << offset;
    EXPECT_THAT(cutsIn(25, [&](int i) { return flashing(i, campus()); }), IsEmpty()) << gain;
  }
}

TEST(Cuts, AreFoundBehindAFlash) {
  const cv::Mat other = cartoon()[0];
  const cv::Mat first = campus()(cv::Rect({200, 100}, other.size()));
  EXPECT_THAT(cutsIn(12, [&](int i) { return i < 5   ? first
                                             : i < 7 ? lit(first, 0, 255)
                                                     : other; }),
              ElementsAre(7));
}

TEST(Cuts, AreNotFastPans) {
  for (const cv::Point speed : {cv::Point{9, 0}, {41, 3}, {73, 0}, {35, 29}}) {
    for (const bool blurred : {false, true}) {
      const auto panning = [&](int i) {
        const int steps = std::clamp(i - 4, 0, 6);
        cv::Mat view = campus()(cv::Rect(speed * steps, cv::Size(320, 180))).clone();
        if (blurred && steps > 0 && steps < 6)
          cv::blur(view, view, {speed.x / 2, 1});
        return view;
      };
      EXPECT_THAT(cutsIn(14, panning), IsEmpty()) << speed << blurred;
    }
  }
}

TEST(Cuts, AreNotSnowOrAnArrivalOnABlankBackdrop) {
  cv::RNG random(2);
  const cv::Mat blank(180, 320, CV_8U, 128);
  // It takes two pictures to learn that snow never looks like itself.
  EXPECT_THAT(cutsIn(20, [&](int) { return grainy(blank, 120, random); }),
              testing::Each(testing::Le(2)));
  cv::Mat visited = blank.clone();
  campus()(cv::Rect(230, 200, 100, 120)).copyTo(visited(cv::Rect(50, 30, 100, 120)));
  EXPECT_THAT(cutsIn(15, [&](int i) { return i / 5 == 1 ? visited : blank; }), IsEmpty());
}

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

TEST(MotionAlarm, IgnoresNoiseABlipAndAPause) {
  cv::RNG random(3);
  Camera camera;
  MotionAlarm alarm;
  std::vector<int> changes;
  int x = 300;
  for (int i = 0; i < 70; ++i) {
    x += (i >= 10 && i < 20) || (i >= 28 && i < 35) ? 5 : 0;
    cv::Mat picture = grainy(withFigures({{x, 280}}), 9, random);
    if (i == 3)
      picture(cv::Rect(0, 400, 100, 100)) += 30;
    if (alarm.update(camera.show(picture), 40ms, 0.0005, 600ms))
      changes.push_back(i);
  }
  EXPECT_THAT(changes, ElementsAre(13, testing::AllOf(testing::Ge(49), testing::Le(52))));
  EXPECT_FALSE(alarm.moving());
}

}  // namespace
}  // namespace spot::background
