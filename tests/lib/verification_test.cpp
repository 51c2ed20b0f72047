// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include <numbers>

#include "cascade_detector/candidate.h"
#include "cascade_detector/evidence.h"
#include "lib/cascade_stream.h"
#include "support/stage.h"

namespace spot::search {
namespace {

using namespace cascade_detector;
using namespace std::chrono_literals;
using test::OwnedFrame;
using test::staged;
using testing::ElementsAre;
using testing::IsEmpty;

OwnedFrame tilted(const OwnedFrame& frame, PointF pivot, float degrees) {
  const float sine = std::sin(degrees * std::numbers::pi_v<float> / 180);
  const float cosine = std::cos(degrees * std::numbers::pi_v<float> / 180);
  OwnedFrame turned(frame.size());
  for (int y = 0; y < frame.size().height; ++y) {
    for (int x = 0; x < frame.size().width; ++x) {
      const PointF from{pivot.x + (float(x) - pivot.x) * cosine + (float(y) - pivot.y) * sine,
                        pivot.y - (float(x) - pivot.x) * sine + (float(y) - pivot.y) * cosine};
      if (BoxF::of(frame.size()).contains(from))
        turned.plane(0).at(x, y) = frame.luma().at(int(from.x), int(from.y));
    }
  }
  return turned;
}

TEST(Verification, FindsADarkFaceThatTheExactSearchCannot) {
  OwnedFrame dark = staged(kSize, {kLeft});
  for (int y = 0; y < kSize.height; ++y) {
    for (std::uint8_t& level : std::span(dark.plane(0).row(y), kSize.width))
      level /= 7;
  }
  EXPECT_THAT(Stream().next(dark).objects, IsEmpty());
  EXPECT_THAT(confirmed(Stream({.verify = true}, kFaceCascades).next(dark)),
              ElementsAre(IsAt(kLeft)));
}

TEST(Verification, FollowsAHeadAsItLeans) {
  const OwnedFrame upright = staged(kSize, {kRight});
  for (const float turn : {-2.F, 2.F}) {
    Stream stream({.verify = true, .search = {.period = 320ms}}, kFaceCascades);
    for (int frame = 0; frame <= 20; ++frame) {
      EXPECT_THAT(confirmed(stream.next(tilted(upright, kRight.center(), turn * float(frame)))),
                  ElementsAre(IsAt(kRight)))
          << turn * float(frame);
    }
    EXPECT_THAT(stream.hold(OwnedFrame(kSize), 160ms).objects, IsEmpty());
  }
}

TEST(Verification, ScoresSkinOfAnyToneAlike) {
  const auto logitOf = [](int luma, int blue, int red) {
    OwnedFrame frame(kSize);
    const Box half = rounded({kRight.x / 2, kRight.y / 2, kRight.width / 2, kRight.height / 2});
    for (int y = half.y; y < half.bottom(); ++y) {
      std::fill_n(&frame.plane(1).at(half.x, y), half.width, 128 + blue);
      std::fill_n(&frame.plane(2).at(half.x, y), half.width, 128 + red);
    }
    return Evidence{.size = 0.1F, .skin = skinOf(frame.picture(), kRight, float(luma))}.logit();
  };
  const float grey = logitOf(128, 0, 0);
  EXPECT_GT(logitOf(190, -16, 22), grey + 0.5);
  EXPECT_NEAR(logitOf(55, -8, 11), logitOf(190, -16, 22), 0.2);
  EXPECT_LT(logitOf(128, -30, -20), grey - 2);
}

TEST(Candidate, ConvincesOnEvidenceAndSpeaksAgainstAFluke) {
  const auto score = [](float logit) { return Score{{kLeft, {}}, {.votes = 10}, logit}; };
  const auto after = [&](Candidate& candidate, int scores, float logit) {
    for (int i = 0; i < scores; ++i) {
      candidate.age(120ms);
      candidate.take(score(logit));
    }
    return candidate.object();
  };
  Candidate doubtful(score(0));
  EXPECT_EQ(after(doubtful, 50, 0).state, ObjectState::Tentative);
  EXPECT_EQ(after(doubtful, 4, 1.5F).state, ObjectState::Confirmed);

  Candidate fluke(score(3));
  EXPECT_TRUE(fluke.convincing());
  EXPECT_LT(after(fluke, 8, -1).weight, 0);

  Candidate proven(score(3));
  after(proven, 10, 3);
  EXPECT_EQ(after(proven, 16, -1).weight, 0);
}

TEST(Verification, TakesWindowsAndPicturesOfAnyShape) {
  const auto still = test::readClip(test::samplePath("baboon.jpg"));
  Stream stream({.verify = true, .search = {.minSize = 0}},
                "x=lbpcascade_silverware,x=smile:both,y=russian_plate_number,y=fullbody");
  for (const Size size : {Size{1, 1}, {2, 900}, {3000, 3}, {200, 150}}) {
    OwnedFrame frame(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x)
        frame.plane(0).at(x, y) = still.frames[0].luma().at(x % 512, y % 512);
    }
    for (const Object& object : stream.hold(frame, 120ms).objects)
      EXPECT_NEAR(intersection(object.box, BoxF::of(size)).area(), object.box.area(), 0.01);
  }
}

TEST(Verification, SeesNoFaceInClutter) {
  for (const char* name : {"building.jpg", "board.jpg", "leuvenA.jpg", "fruits.jpg", "aero1.jpg"}) {
    const auto still = test::readClip(test::samplePath(name));
    EXPECT_THAT(confirmed(Stream({.verify = true}, kFaceCascades).hold(still.frames[0], 400ms)),
                IsEmpty())
        << name;
  }
}

}  // namespace
}  // namespace spot::search
