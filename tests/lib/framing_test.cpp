// SPDX-License-Identifier: LGPL-2.1-or-later
// Where the window goes, for made-up faces.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "base/error.h"
#include "framing/planner.h"
#include "framing/window.h"

namespace spot::test {
namespace {

using namespace framing;
using namespace std::chrono_literals;
using testing::Each;
using testing::FloatNear;

constexpr Size kPicture{640, 360};
constexpr int kRate = 25;

Object face(int id, float x, float side = 60, float y = 120) {
  return {.box = boxAround({x, y}, side, side), .label = "face", .id = TrackId(id)};
}

bool holds(const BoxF& window, const Object& object) {
  return intersection(window, object.box).area() > object.box.area() - 0.5;
}

/// Paints faces, whose mouths are open on odd frames of four if they speak.
class Painter {
 public:
  Picture paint(const std::vector<Object>& faces, TrackId speaker, int frame) {
    std::fill_n(image_.row(0), image_.stride() * kPicture.height, 40);
    for (const Object& one : faces) {
      const auto fill = [&](BoxF part, int level) {
        const Box box = intersection(
            rounded({one.box.x + part.x * one.box.width, one.box.y + part.y * one.box.height,
                     part.width * one.box.width, part.height * one.box.height}),
            Box::of(kPicture));
        for (int y = box.y; y < box.bottom(); ++y)
          std::fill_n(image_.row(y) + box.x, box.width, level);
      };
      fill({0, 0, 1, 1}, 180);
      fill({0.2F, 0.35F, 0.2F, 0.1F}, 60);
      fill({0.6F, 0.35F, 0.2F, 0.1F}, 60);
      fill({0.3F, 0.72F, 0.4F, one.id == speaker && frame / 3 % 2 ? 0.15F : 0.04F}, 60);
    }
    return Picture(image_.plane());
  }

 private:
  Image<std::uint8_t> image_{kPicture};
};

/// Each test runs with a look-ahead of a second, and with the whole shot.
class Framing : public testing::TestWithParam<int> {
 protected:
  using Script = std::function<std::vector<Object>(float seconds)>;

  std::vector<BoxF> film(int seconds, const Script& script) {
    Planner planner(kPicture, window);
    std::vector<BoxF> windows;
    const auto pop = [&](bool complete) {
      windows.push_back(boxAround(planner.pop(complete), window.width, window.height));
    };
    Painter painter;
    for (int frame = 0; frame < seconds * kRate; ++frame) {
      Scene scene;
      scene.size = kPicture;
      scene.objects = script(float(frame) / kRate);
      const Picture picture = painter.paint(scene.objects, speaker(float(frame) / kRate), frame);
      planner.push(40ms, scene, selection, &picture);
      if (int(planner.size()) > GetParam())
        pop(false);
    }
    while (planner.size() > 0)
      pop(true);
    return windows;
  }

  /// The first frames of its moves.
  static std::vector<int> movesOf(const std::vector<BoxF>& windows) {
    std::vector<int> moves;
    for (int i = 1; i < int(windows.size()); ++i) {
      if (windows[i] != windows[i - 1] && (i == 1 || windows[i - 1] == windows[i - 2]))
        moves.push_back(i);
    }
    return moves;
  }

  BoxF window{0, 0, 202, 360};
  Selection selection;
  std::function<TrackId(float)> speaker = [](float) { return TrackId::None; };
};

INSTANTIATE_TEST_SUITE_P(LookAhead, Framing, testing::Values(kRate, 10'000));

TEST_P(Framing, RestsFromTheFirstFrameOnAFaceThatIsFoundLateAndSways) {
  const auto windows = film(6, [](float t) {
    Object found = face(1, 500 + 20 * std::sin(5 * t));
    found.state = t < 0.4 ? ObjectState::Tentative : ObjectState::Confirmed;
    return t < 0.2 ? std::vector<Object>{} : std::vector{found};
  });
  EXPECT_THAT(windows, Each(windows[0]));
  EXPECT_NEAR(windows[0].center().x, 500, 10);
}

TEST_P(Framing, RestsInTheCenterWithoutASubject) {
  Object doubtful = face(1, 80);
  doubtful.state = ObjectState::Tentative;
  EXPECT_THAT(film(2, [&](float) { return std::vector{doubtful}; }), Each(BoxF{219, 0, 202, 360}));

  const auto left = film(8, [](float t) { return std::vector<Object>(t < 2, face(1, 80)); });
  EXPECT_EQ(left[3 * kRate], left[0]);
  EXPECT_NEAR(left.back().x, 219, 0.01);
}

TEST_P(Framing, FollowsAWalkerInOnePanThatEasesAtBothEnds) {
  const auto walker = [](float t) {
    return std::vector{face(1, 100 + 140 * std::clamp(t - 2, 0.F, 3.F))};
  };
  const auto windows = film(8, walker);
  EXPECT_EQ(movesOf(windows).size(), 1);
  for (size_t i = 2; i < windows.size(); ++i) {
    ASSERT_TRUE(holds(windows[i], walker(float(i) / kRate)[0])) << i;
    ASSERT_GE(windows[i].x, windows[i - 1].x);
    ASSERT_LT(std::abs(windows[i].x - 2 * windows[i - 1].x + windows[i - 2].x), 2) << i;
  }
}

TEST_P(Framing, NeverReversesWithinHalfASecond) {
  const auto windows =
      film(12, [](float t) { return std::vector{face(1, 320 + 200 * std::sin(t * t / 4))}; });
  int reversals = 0;
  for (int i = 1, last = 0; i < int(windows.size()); ++i) {
    const auto step = [&](int frame) { return windows[frame].x - windows[frame - 1].x; };
    if (last > 0 && step(i) * step(last) < 0) {
      EXPECT_GT(i - last, kRate / 2);
      ++reversals;
    }
    last = step(i) == 0 ? last : i;
  }
  EXPECT_GT(reversals, 2);
}

TEST_P(Framing, KeepsBothWhoFitAndHalvesNobody) {
  std::vector pair = {face(1, 400, 70), face(2, 515)};
  const BoxF both = film(2, [&](float) { return pair; })[0];
  EXPECT_TRUE(holds(both, pair[0]) && holds(both, pair[1]));

  std::vector apart = {face(1, 300, 100), face(2, 425, 90)};
  const BoxF one = film(2, [&](float) { return apart; })[0];
  EXPECT_TRUE(holds(one, apart[0]));
  EXPECT_TRUE(intersection(one, apart[1].box).empty());
}

TEST_P(Framing, PrefersTheLargeTheCentralAndAboveAllTheChosen) {
  const auto center = [&](const std::vector<Object>& faces) {
    return film(1, [&](float) { return faces; })[0].center().x;
  };
  EXPECT_THAT(center({face(1, 150, 40), face(2, 490, 80)}), FloatNear(490, 5));
  EXPECT_THAT(center({face(1, 560), face(2, 280)}), FloatNear(280, 5));
  selection = {"1", "", ""};
  EXPECT_THAT(center({face(1, 150, 20), face(2, 490, 80)}), FloatNear(150, 5));
  EXPECT_THAT(center({face(2, 490, 80)}), FloatNear(490, 5));
  selection = {"", "", "2"};
  EXPECT_THAT(center({face(2, 490, 80)}), FloatNear(320, 0.01F));
}

TEST_P(Framing, LooksOverAShoulderAtTheOneWhoFacesTheCamera) {
  std::vector faces = {face(1, 230, 70), face(2, 460, 105)};
  faces[0].confidence = 0.92F;
  faces[1].confidence = 0.7F;
  speaker = [](float) { return TrackId(2); };
  for (const BoxF& shown : film(4, [&](float) { return faces; }))
    ASSERT_TRUE(holds(shown, faces[0]));
}

TEST_P(Framing, ANameCountsFromTheStartOfItsTrack) {
  selection = {"", "", "", NameList({"Ann"})};
  const auto windows = film(3, [](float t) {
    std::vector faces = {face(1, 150, 30), face(2, 490, 80)};
    faces[0].name = t > 0.8 ? "Ann" : "";
    return faces;
  });
  EXPECT_THAT(windows, Each(windows[0]));
  EXPECT_NEAR(windows[0].center().x, 150, 5);
}

TEST_P(Framing, GoesToTheOneWhoSpeaks) {
  std::vector faces = {face(1, 150), face(2, 490)};
  speaker = [](float t) { return TrackId(t < 4 ? 2 : 1); };
  const auto windows = film(9, [&](float) { return faces; });
  EXPECT_TRUE(holds(windows[0], faces[1]) && holds(windows[3 * kRate], faces[1]));
  EXPECT_TRUE(holds(windows[6 * kRate], faces[0]));
  EXPECT_EQ(movesOf(windows).size(), 1);
}

TEST_P(Framing, KeepsASubjectForTwoSeconds) {
  const auto windows = film(12, [](float t) {
    const bool first = int(t / 1.6F) % 2 == 0;
    return std::vector{face(1, 150, first ? 120 : 20), face(2, 490, first ? 20 : 120)};
  });
  const std::vector<int> moves = movesOf(windows);
  ASSERT_GE(moves.size(), 2);
  for (size_t i = 1; i < moves.size(); ++i)
    EXPECT_GE(moves[i] - moves[i - 1], 2 * kRate - 2);
}

TEST_P(Framing, ObjectsWithoutIdsAndShortGapsMoveNothing) {
  const auto windows = film(6, [](float t) {
    std::vector faces = {face(0, 150, 40), face(0, 490, 80)};
    faces.resize(t > 2 && t < 2.4 ? 1 : 2);
    return faces;
  });
  EXPECT_THAT(windows, Each(windows[0]));
}

TEST_P(Framing, ACloserShotHasHeadRoom) {
  window = {0, 0, 320, 180};
  const BoxF onFace = film(1, [](float) { return std::vector{face(1, 400, 60, 150)}; })[0];
  EXPECT_NEAR((150 - onFace.y) / 180, 0.38, 0.02);

  const Object body{.box = {100, 60, 90, 290}, .label = "person", .id = TrackId(1)};
  const BoxF onBody = film(1, [&](float) { return std::vector{body}; })[0];
  EXPECT_THAT(onBody.y, FloatNear(55, 4));
}

TEST_P(Framing, OneWhoIsLeftOutAtTheSideDoesNotRaiseTheWindow) {
  window = {0, 0, 180, 220};
  std::vector faces = {face(1, 320, 44, 190), face(2, 200, 40, 190), face(3, 440, 30, 50)};
  const BoxF shot = film(1, [&](float) { return faces; })[0];
  EXPECT_TRUE(holds(shot, faces[0]) && holds(shot, faces[1]));
  EXPECT_NEAR((190 - shot.y) / 220, 0.36, 0.02);
}

TEST(Window, AspectsAreReadAsUsersTypeThem) {
  for (const char* text : {"9/16", "9:16", " 9 / 16 ", "1080x1920", "0.5625"})
    EXPECT_EQ(parseAspect(text), 0.5625) << text;
  EXPECT_EQ(parseAspect(""), std::nullopt);
  for (const char* text :
       {"tall", "9/", "/16", "9/0", "0/1", "-9/-16", "9/16/2", "9 16", "0,5", "nan", "inf", "1/99"})
    EXPECT_THROW(parseAspect(text), Error) << text;
}

TEST(Window, ItsSizeIsEvenAndRightAsItIsShown) {
  const WindowShape tall{9.0 / 16};
  EXPECT_EQ(windowSize(tall, {{1920, 1080}}), (Size{608, 1080}));
  EXPECT_EQ(windowSize(tall, {{1440, 1080}, 4.0 / 3}), (Size{456, 1080}));
  EXPECT_EQ(windowSize(tall, {.size = {1920, 1080}, .transposed = true}), (Size{1920, 1080}));
  EXPECT_EQ(windowSize({1}, {.size = {720, 486}, .interlaced = true}), (Size{486, 484}));
  EXPECT_EQ(windowSize({std::nullopt, 2}, {{1920, 1080}}), (Size{960, 540}));
  EXPECT_EQ(windowSize(tall, {{67, 45}}), (Size{26, 44}));
  EXPECT_EQ(windowSize(tall, {{1, 1}}), (Size{1, 1}));
}

}  // namespace
}  // namespace spot::test
