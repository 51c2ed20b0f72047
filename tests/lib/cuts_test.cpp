// SPDX-License-Identifier: LGPL-2.1-or-later
// Hard cuts and transitions, and what must not pass for one.
#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "grey_footage.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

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

TEST(Cuts, LieBetweenAllOfARunOfPhotographs) {
  Shots photographs;
  for (const char* name :
       {"building.jpg", "fruits.jpg", "home.jpg", "baboon.jpg", "board.jpg", "messi5.jpg"})
    photographs.push_back(lumaOf(name, {.size = {320, 240}}).at(0));
  EXPECT_THAT(cutsIn(6, [&](int i) { return photographs[i]; }),
              testing::IsSupersetOf({1, 2, 3, 4, 5}));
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

using Transition = std::function<cv::Mat(const cv::Mat& from, const cv::Mat& to, double progress)>;

cv::Mat dissolve(const cv::Mat& from, const cv::Mat& to, double progress) {
  return from * (1 - progress) + to * progress;
}

Transition fadeThrough(double level) {
  return [=](const cv::Mat& from, const cv::Mat& to, double progress) {
    const double gain = std::abs(2 * progress - 1);
    return lit(progress < 0.5 ? from : to, gain, level * (1 - gain));
  };
}

Transition wipeTowards(cv::Point way) {
  return [=](const cv::Mat& from, const cv::Mat& to, double progress) {
    const cv::Point start(way.x < 0 ? from.cols : 0, way.y < 0 ? from.rows : 0);
    const double edge = progress * (std::abs(way.x) * from.cols + std::abs(way.y) * from.rows);
    cv::Mat picture = from.clone();
    for (cv::Point at; at.y < from.rows; ++at.y) {
      for (at.x = 0; at.x < from.cols; ++at.x) {
        if (way.dot(at - start) < edge)
          picture.at<std::uint8_t>(at) = to.at<std::uint8_t>(at);
      }
    }
    return picture;
  };
}

cv::Mat viewOfCampus(int x, int y) { return campus()(cv::Rect(x, y, 360, 264)); }

const cv::Mat& building() {
  static const cv::Mat picture = lumaOf("building.jpg", {.size = {360, 264}}).at(0);
  return picture;
}

/// How far a change that takes `length` had come at each cut, all of which must be gradual.
std::vector<double> cutsAlong(Duration length, Duration period,
                              const std::function<cv::Mat(double)>& pictureAt) {
  Camera camera;
  std::vector<double> cuts;
  for (Duration time = period / 2 - 2s; time < length + 2s; time += period) {
    const double progress = inSeconds(time) / inSeconds(length);
    const Motion motion = camera.show(pictureAt(std::clamp(progress, 0.0, 1.0)), 1, period);
    EXPECT_EQ(motion.gradual, motion.cut);
    if (motion.cut)
      cuts.push_back(progress);
  }
  return cuts;
}

void expectOneCutBy(double latest, const Transition& transition) {
  const auto pictureAt = [&](double progress) {
    return transition(building(), viewOfCampus(200, 60), progress);
  };
  for (const auto& [length, period] :
       {std::pair{400ms, 40ms}, {1000ms, 100ms}, {1000ms, 17ms}, {3000ms, 40ms}}) {
    EXPECT_THAT(cutsAlong(length, period, pictureAt),
                ElementsAre(testing::AllOf(testing::Gt(0), testing::Le(latest))))
        << length.count() << " ms in steps of " << period.count();
  }
  EXPECT_THAT(cutsAlong(200ms, 40ms, pictureAt), ElementsAre(testing::Le(1.1)));
}

TEST(GradualCuts, AreFoundOnceInADissolve) { expectOneCutBy(0.7, dissolve); }

TEST(GradualCuts, AreFoundOnceInAFade) {
  expectOneCutBy(0.6, fadeThrough(0));
  expectOneCutBy(0.7, fadeThrough(255));
}

TEST(GradualCuts, AreFoundOnceInAWipe) {
  for (const cv::Point way : {cv::Point{1, 0}, {0, -1}, {-1, 1}}) {
    SCOPED_TRACE(way);
    expectOneCutBy(0.8, wipeTowards(way));
  }
}

TEST(GradualCuts, AreFoundInADissolveToAPan) {
  EXPECT_THAT(cutsAlong(600ms, 40ms,
                        [](double progress) {
                          return dissolve(building(), viewOfCampus(200 + int(24 * progress), 60),
                                          progress);
                        }),
              ElementsAre(testing::Le(1)));
}

TEST(GradualCuts, AreFoundAfterOneBlendedPicture) {
  int gradual = 0;
  for (const double share : {0.2, 0.35, 0.5, 0.65, 0.8}) {
    Camera camera;
    camera.show(building(), 8);
    std::vector<int> cuts;
    for (int i = 0; i < 20; ++i) {
      const Motion motion =
          camera.show(dissolve(building(), viewOfCampus(200 + i, 60), i == 0 ? share : 1));
      if (motion.cut)
        cuts.push_back(i);
      gradual += motion.gradual && i == 1;
    }
    EXPECT_THAT(cuts, ElementsAre(testing::Le(1))) << share;
  }
  // Where one shot outweighs the other, one of the two steps is a hard cut.
  EXPECT_GT(gradual, 0);
}

TEST(GradualCuts, DoNotHideAHardCutThatFollows) {
  for (const Transition& transition : {Transition(dissolve), fadeThrough(0)}) {
    Camera camera;
    camera.show(building(), 10);
    for (int i = 1; i <= 12; ++i)
      camera.show(transition(building(), viewOfCampus(200, 60), i / 12.0));
    const Motion motion = camera.show(building());
    EXPECT_TRUE(motion.cut);
    EXPECT_FALSE(motion.gradual);
  }
}

TEST(GradualCuts, AreNotChangesOfLightOrOfView) {
  const cv::Mat view = viewOfCampus(200, 60);
  const auto zoomed = [&](double progress) {
    cv::Mat picture;
    const cv::Matx23d aboutTheCentre(1 + progress, 0, -180 * progress, 0, 1 + progress,
                                     -132 * progress);
    cv::warpAffine(view, picture, aboutTheCentre, view.size());
    return picture;
  };
  const auto passedBy = [&](double progress) {
    const cv::Point corner(int(progress * 610) - 250, 0);
    const cv::Rect covered = cv::Rect(corner, cv::Size(250, 264)) & cv::Rect({}, view.size());
    cv::Mat picture = view.clone();
    if (!covered.empty())
      building()(covered - corner).copyTo(picture(covered));
    return picture;
  };
  const std::map<std::string, std::function<cv::Mat(double)>> changes = {
      {"dimming", [&](double progress) { return lit(view, 1 - 0.9 * progress); }},
      {"dip", [&](double progress) { return lit(view, 0.1 + std::abs(1.8 * progress - 0.9)); }},
      {"exposure", [&](double progress) { return lit(view, 1 + progress); }},
      {"pan", [](double progress) { return viewOfCampus(int(200 * progress), 60); }},
      {"shake", [](double at) { return viewOfCampus(200 + int(8 * std::sin(997 * at)), 60); }},
      {"zoom", zoomed},
      {"passer", passedBy}};
  for (const auto& [name, pictureAt] : changes) {
    for (const auto length : {600ms, 1200ms, 3000ms})
      EXPECT_THAT(cutsAlong(length, 40ms, pictureAt), IsEmpty()) << name << length.count();
  }
}

TEST(Segmenter, RecoversDuringTheRestOfATransition) {
  const cv::Mat next = viewOfCampus(200, 60);
  for (const Transition& transition : {Transition(dissolve), fadeThrough(0), wipeTowards({1, 0})}) {
    Camera camera(BackgroundMode::Foreground);
    Motion last = camera.show(building(), 50);
    bool cut = false;
    for (int i = 1; i <= 50; ++i) {
      const Motion motion = camera.show(transition(building(), next, i / 50.0));
      cut |= motion.cut;
      // The gap makes a search look at changes that are too slow for the mask.
      EXPECT_EQ(motion.sequence > last.sequence + 1, cut) << i;
      last = motion;
    }
    EXPECT_TRUE(cut);
    EXPECT_THAT(camera.boxes(), IsEmpty());

    last = camera.show(next, 50);
    cv::Mat visited = next.clone();
    visited(cv::Rect(200, 170, 30, 80)) = 15;
    EXPECT_EQ(camera.show(visited).sequence, last.sequence + 1);
    EXPECT_THAT(camera.boxes(), ElementsAre(Box{200, 170, 30, 80}));
  }
}

}  // namespace
}  // namespace spot::background
