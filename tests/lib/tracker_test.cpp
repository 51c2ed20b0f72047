// SPDX-License-Identifier: LGPL-2.1-or-later
// The life of tracks, on painted scenes with the native filter.
#include "tracking/tracker.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "lib/tracker_stage.h"

namespace spot::tracking {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

BoxF at(double x, double y = 60) { return {float(x), float(y), 40, 40}; }

TEST(Tracker, LivesThroughEachState) {
  Stage stage;
  stage.play({{at(100)}}, {face(at(100), 0.6F)});
  EXPECT_THAT(stage.shown(), IsEmpty());
  stage.hold(10, {{at(100)}}, {face(at(100), 0.6F)});
  EXPECT_EQ(stage.idOn(at(100)), 1);
  EXPECT_FALSE(stage.scene.particles.empty());

  stage.hold(15, {}, {});
  ASSERT_THAT(stage.scene.objects, SizeIs(1));
  EXPECT_EQ(stage.scene.objects[0].state, ObjectState::Lost);
  EXPECT_LT(stage.scene.objects[0].confidence, 0.25);
  stage.hold(110, {}, {});
  EXPECT_THAT(stage.scene.objects, IsEmpty());

  stage.play({{at(100)}}, {face(at(100))});
  EXPECT_THAT(stage.events,
              ElementsAre("1 tentative", "1 confirmed", "1 lost", "1 ended", "2 confirmed"));
}

TEST(Tracker, WeakDetectionsSustainButNeverConfirm) {
  Stage stage;
  const Object weak = face(at(100), 0.9F, ObjectState::Tentative);
  stage.hold(30, {{at(100)}}, {weak});
  EXPECT_THAT(stage.events, ElementsAre("1 tentative"));
  stage.play({{at(100)}}, {face(at(100))});
  stage.hold(100, {{at(100)}}, {weak});
  EXPECT_THAT(stage.events, ElementsAre("1 tentative", "1 confirmed"));
}

TEST(Tracker, NeverShowsALoneDoubtfulDetection) {
  Stage stage;
  stage.play({}, {face(at(100), 0.6F)});
  stage.hold(15, {}, {});
  EXPECT_THAT(stage.events, ElementsAre("1 tentative", "1 ended"));
}

// https://github.com/open-edge-platform/dlstreamer/issues/132
TEST(Tracker, FollowsThePictureBetweenDetections) {
  for (const int interval : {1, 10, 25}) {
    Stage stage;
    stage.foreign.emplace();
    for (int frame = 0; frame < 80; ++frame) {
      const BoxF box = at(140 + 70 * std::sin(frame / 15.0), 60 + 25 * std::sin(frame / 8.0));
      stage.play({{box}}, std::vector(frame % interval == 0 ? 1 : 0, face(box, 0.99F)));
      ASSERT_EQ(stage.idOn(box, 0.75), 1) << "interval " << interval << ", frame " << frame;
    }
    EXPECT_THAT(stage.events, ElementsAre("1 confirmed"));
  }
}

// https://github.com/open-edge-platform/dlstreamer/issues/255
TEST(Tracker, BehavesAlikeAtAnyFrameRate) {
  for (const int rate : {5, 25, 60}) {
    Stage stage;
    stage.step.elapsed = Duration(1s) / rate;
    for (int frame = 0; frame < 2 * rate; ++frame) {
      const BoxF box = at(20 + 90.0 * frame / rate);
      stage.play({{box}}, {face(box)});
    }
    stage.hold(rate * 4 / 5, {}, {});
    EXPECT_THAT(stage.events, ElementsAre("1 confirmed", "1 lost")) << rate;
    stage.hold(4 * rate, {}, {});
    EXPECT_THAT(stage.scene.objects, IsEmpty()) << rate;
  }
}

// https://forums.developer.nvidia.com/t/tracking-duration-bbox-osd/182495
TEST(Tracker, DoesNotBlinkOnMissedDetections) {
  Stage stage;
  for (int frame = 0; frame < 40; ++frame) {
    const BoxF box = at(40 + 3 * frame);
    stage.play({{box}}, std::vector(frame % 10 < 5 ? 1 : 0, face(box)));
    ASSERT_EQ(stage.idOn(box, 0.75), 1) << frame;
  }
}

TEST(Tracker, LosesATargetThatItsDetectionsSpeakAgainst) {
  Stage stage;
  stage.hold(10, {{at(100)}}, {face(at(100))});
  Object doubted = face(at(100), 0.3F, ObjectState::Tentative);
  doubted.weight = -1;
  stage.hold(5, {{at(100)}}, {doubted});
  EXPECT_EQ(stage.idOn(at(100)), 1);
  stage.hold(15, {{at(100)}}, {doubted});
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed", "1 lost"));
}

TEST(Tracker, MissesOnlyWhereTheDetectorSearched) {
  Stage stage;
  stage.hold(5, {{at(100)}}, {face(at(100))});
  stage.searching = false;
  stage.hold(75, {{at(100)}}, {});
  EXPECT_EQ(stage.idOn(at(100)), 1);
  stage.searching = true;
  stage.hold(3, {{at(100)}}, {});
  EXPECT_THAT(stage.shown(), IsEmpty());
}

TEST(Tracker, MissesOnceASpreadSearchHasGoneRound) {
  Stage stage;
  stage.hold(5, {{at(100)}}, {face(at(100))});
  stage.searching = false;
  stage.searchLag = 1s;
  stage.hold(24, {{at(100)}}, {});
  EXPECT_EQ(stage.idOn(at(100)), 1);
  stage.hold(4, {{at(100)}}, {});
  EXPECT_THAT(stage.shown(), IsEmpty());
}

// https://forums.developer.nvidia.com/t/nvdcf-jitter/83872
TEST(Tracker, IsSteadierThanItsDetectionsAndDoesNotLag) {
  std::minstd_rand random(1);
  const auto noise = [&] { return float(random() % 81) / 10 - 4; };
  for (const int speed : {0, 4}) {
    Stage stage;
    double lag = 0;
    double shake = 0;
    float lastError = 0;
    for (int frame = -10; frame < 50; ++frame) {
      const BoxF box = at(60 + speed * frame);
      stage.play({{box}}, {face(at(box.x + noise(), box.y + noise()).grown(noise() / 2, 0))});
      const float error = stage.shown().at(0).box.center().x - box.center().x;
      if (frame >= 0) {
        lag += error / 50;
        shake += std::abs(error - lastError) / 50;
      }
      lastError = error;
    }
    EXPECT_LT(std::abs(lag), 1) << speed;
    EXPECT_LT(shake, 0.5) << speed;  // The detections' is 2.7.
  }
}

TEST(Tracker, GetsItsIdBackAfterAnOcclusion) {
  Stage stage;
  const Actor pillar = {{110, 0, 90, 160}, 2};
  BoxF box;
  for (int frame = 0; frame < 100; ++frame) {
    box = at(20 + 2.2 * frame);
    const bool visible = intersection(box, pillar.box).area() < box.area() / 4;
    stage.play({{box}, pillar}, std::vector(visible ? 1 : 0, face(box)));
  }
  EXPECT_EQ(stage.idOn(box, 0.75), 1);
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed", "1 lost", "1 confirmed"));
}

TEST(Tracker, GivesAStrangerInALostTracksPlaceANewId) {
  Stage stage;
  stage.hold(25, {{at(100), 1}}, {face(at(100))});
  stage.hold(25, {}, {});
  stage.hold(5, {{at(100), 2}}, {face(at(100))});
  EXPECT_EQ(stage.idOn(at(100)), 2);
}

// https://github.com/norihiro/obs-face-tracker/issues/170
TEST(Tracker, DoesNotSwapTargetsThatCross) {
  enum Given { ByUser, OnEveryFrame, OnEveryFifth };
  for (const Given given : {ByUser, OnEveryFrame, OnEveryFifth}) {
    for (const unsigned otherPattern : {1U, 2U}) {
      Stage stage;
      stage.foreign.emplace();
      if (given == ByUser) {
        stage.tracker.add(at(50), "face");
        stage.tracker.add(at(230, 64), "face");
      }
      BoxF back;
      BoxF front;
      for (int frame = 0; frame < 60; ++frame) {
        back = at(50 + 3 * frame);
        front = at(230 - 3 * frame, 64);
        std::vector<Object> detections;
        if (given == OnEveryFrame || (given == OnEveryFifth && frame % 5 == 0)) {
          if (iou(back, front) < 0.2)
            detections.push_back(face(back));
          detections.push_back(face(front));
        }
        stage.play({{back, 1}, {front, otherPattern}}, detections);
      }
      EXPECT_EQ(stage.idOn(back), 1) << "given " << given << ", pattern " << otherPattern;
      EXPECT_EQ(stage.idOn(front), 2) << "given " << given << ", pattern " << otherPattern;
    }
  }
}

// https://github.com/open-edge-platform/dlstreamer/issues/362
TEST(Tracker, DoesNotLingerAfterAnExit) {
  Stage stage;
  for (int frame = 0; frame < 60; ++frame) {
    const BoxF box = at(160 + 4 * frame);
    stage.play({{box}}, std::vector(box.right() <= kSize.width ? 1 : 0, face(box)));
    if (box.x >= kSize.width) {
      ASSERT_THAT(stage.shown(), IsEmpty()) << frame;
    }
  }
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed", "1 lost", "1 ended"));
}

TEST(Tracker, KeepsItsIdWhileOnlyAStripOfTheTargetIsDetected) {
  Stage stage;
  for (int frame = 0; frame < 53; ++frame) {
    const BoxF box{60 + 4.7F * float(frame), 40, 100, 60};
    stage.play({{box}}, {face(intersection(box, BoxF::of(kSize)))});
  }
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed"));
}

TEST(Tracker, EndsEveryTrackAtACut) {
  Stage stage;
  stage.tracker.add(at(200), "ball");
  stage.hold(5, {{at(100)}, {at(200), 2}}, {face(at(100))});
  stage.cut = true;
  stage.play({{at(100)}}, {face(at(100))});
  EXPECT_THAT(stage.events,
              ElementsAre("1 confirmed", "2 confirmed", "1 ended", "2 ended", "3 confirmed"));
}

TEST(Tracker, KeepsAUsersTargetThroughAGradualCutOnlyIfItStaysInSight) {
  Stage stage;
  stage.tracker.add(at(200), "stays");
  stage.tracker.add(at(20), "goes");
  stage.hold(5, {{at(100)}, {at(200), 2}, {at(20), 3}}, {face(at(100))});
  stage.cut = stage.gradual = true;
  stage.play({{at(200), 2}, {at(20), 3}}, {});
  stage.cut = stage.gradual = false;
  stage.hold(100, {{at(200), 2}}, {});
  EXPECT_EQ(stage.idOn(at(200)), 1);
  // Once the transition is over, it may be hidden again.
  stage.hold(5, {}, {});
  EXPECT_THAT(stage.events,
              ElementsAre("1 confirmed", "2 confirmed", "3 confirmed", "3 ended", "2 ended"));
}

// https://github.com/blakeblackshear/frigate/issues/14
TEST(Tracker, KeepsAStillTargetThatTheDetectorOnlyCarriesOver) {
  Stage stage;
  stage.step.elapsed = 10s;
  stage.play({{at(100)}}, {face(at(100))});
  Object carried = face(at(100));
  carried.origin = ObjectOrigin::Tracked;
  stage.hold(60, {{at(100)}}, {carried});
  EXPECT_EQ(stage.idOn(at(100), 0.8), 1);
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed"));
}

TEST(Tracker, ReportsAUsersTargetOnEveryFrameUntilItIsRemoved) {
  Stage stage;
  const TrackId id = stage.tracker.add(at(100), "ball");
  stage.hold(10, {{at(100)}}, {face(at(101))});
  ASSERT_THAT(stage.scene.objects, SizeIs(1));
  EXPECT_EQ(stage.scene.objects[0].label, "ball");
  EXPECT_GT(stage.scene.objects[0].confidence, 0.5);

  stage.step.elapsed = 500ms;
  stage.backdrop = test::OwnedFrame(kSize);
  for (int frame = 0; frame < 40; ++frame) {
    stage.play({}, {});
    ASSERT_THAT(stage.shown(), SizeIs(1));
    ASSERT_FALSE(intersection(stage.shown()[0].box, BoxF::of(kSize)).empty());
    ASSERT_LT(stage.shown()[0].confidence, 0.25);
  }
  EXPECT_TRUE(stage.tracker.remove(id));
  EXPECT_FALSE(stage.tracker.remove(id));
  stage.play({}, {});
  EXPECT_THAT(stage.events, ElementsAre("1 confirmed", "1 ended"));
}

TEST(Tracker, CarriesBoxesOnWithoutPixelsWhenVeryLate) {
  Stage stage;
  for (int frame = 0; frame < 50; ++frame) {
    const bool late = frame > 15 && frame % 5 != 0;
    const BoxF box = at(40 + 3 * frame);
    stage.step.pace = late ? Pace::VeryLate : Pace::OnTime;
    stage.searching = !late;
    // A decoy shows whether the pixels were read.
    stage.play({{late ? at(box.x, 72) : box}}, std::vector(late ? 0 : 1, face(box)));
    ASSERT_EQ(stage.idOn(box, 0.8), 1) << frame;
  }
}

TEST(Tracker, KeepsItsIdsThroughAChangeOfSize) {
  Stage stage;
  stage.tracker.add(at(100), "ball");
  stage.hold(5, {{at(100)}}, {});
  stage.resize({2 * kSize.width, 2 * kSize.height});
  const BoxF doubled = {200, 120, 80, 80};
  stage.hold(5, {{doubled}}, {});
  EXPECT_EQ(stage.idOn(doubled, 0.8), 1);
}

// A live stream's frames are late after a change of size, so this is the usual case there.
TEST(Tracker, KeepsItsVelocityThroughAChangeOfSize) {
  for (const int speed : {0, 3}) {
    Stage stage;
    int frame = 0;
    for (; frame < 25; ++frame)
      stage.play({{at(40 + speed * frame)}}, {face(at(40 + speed * frame))});
    stage.resize({2 * kSize.width, 2 * kSize.height});
    stage.searching = false;
    for (; frame < 45; ++frame) {
      const BoxF doubled = {float(2 * (40 + speed * frame)), 120, 80, 80};
      stage.step.pace = frame < 38 ? Pace::VeryLate : Pace::Late;
      stage.play({{doubled}}, {});
      ASSERT_EQ(stage.idOn(doubled, 0.7), 1) << "speed " << speed << ", frame " << frame;
    }
  }
}

TEST(Tracker, KeepsPartsWithTheirWhole) {
  Stage stage;
  const BoxF head = {100, 30, 90, 90};
  const Object eye = {.box = {115, 50, 24, 24}, .label = "eye", .parent = 2};
  stage.hold(5, {{at(20), 2}, {head}}, {eye, face(at(20)), face(head)});
  stage.hold(2, {{at(20), 2}, {head}}, {face(head)});
  ASSERT_THAT(stage.scene.objects, SizeIs(3));
  const Object& part = stage.scene.objects[2];
  EXPECT_EQ(part.label, "eye");
  const Object& whole = stage.scene.objects.at(part.parent);
  EXPECT_GT(iou(whole.box, head), 0.8);

  stage.tracker.remove(whole.id);
  stage.play({{at(20), 2}, {head}}, {});
  EXPECT_THAT(stage.scene.objects, SizeIs(1));
}

std::vector<Object> randomDetections(std::minstd_rand& random, int count) {
  std::vector<Object> detections;
  for (int i = 0; i < count; ++i) {
    const auto upTo = [&](int most) { return float(random() % most); };
    detections.push_back(face({upTo(300), upTo(140), 1 + upTo(20), 1 + upTo(20)}, upTo(101) / 100,
                              ObjectState(random() % 3)));
    detections.back().parent = random() % 4 == 0 ? int(random() % (count + 2)) : -1;
  }
  return detections;
}

TEST(Tracker, CoversEveryDetectionWithinItsLimitOfTracks) {
  std::minstd_rand random(2);
  Stage stage;
  stage.step.pace = Pace::VeryLate;
  for (const int count : {20, 20, 20, 10'000, 10'000, 20}) {
    const std::vector<Object> detections = randomDetections(random, count);
    stage.play({}, detections);
    const std::vector<Object>& objects = stage.scene.objects;
    for (size_t i = 0; i < detections.size(); i += 1 + count / 500) {
      const BoxF& box = detections[i].box;
      ASSERT_TRUE(std::ranges::any_of(objects, [&](const Object& object) {
        return intersection(object.box, box).area() >= 0.85 * box.area();
      }));
    }
    std::set<TrackId> ids;
    for (const Object& object : objects) {
      ASSERT_TRUE(object.id == TrackId::None || ids.insert(object.id).second);
      ASSERT_LT(object.parent, std::ssize(objects));
    }
    EXPECT_LE(std::ssize(ids), kMostTracks);
    if (count > kMostTracks) {
      EXPECT_GT(stage.tracker.turnedAway(), 0);
    }
  }
}

TEST(Tracker, IgnoresBoxesThatAreNoTargets) {
  Stage stage;
  stage.tracker.add(at(400), "outside");
  stage.play({}, {face({NAN, 0, 9, 9}), face({INFINITY, 0, 9, 9}), face({5, 5, 0, 9}),
                  face(at(-90)), face(at(100), NAN)});
  ASSERT_THAT(stage.scene.objects, SizeIs(1));
  EXPECT_EQ(stage.scene.objects[0].confidence, 0);
  EXPECT_THAT(stage.events, ElementsAre("2 tentative"));
}

TEST(Tracker, GivesTheSameScenesAtEveryThreadCount) {
  std::minstd_rand random(3);
  Stage one(1);
  Stage all(0);
  for (int frame = 0; frame < 15; ++frame) {
    const std::vector<Actor> actors = {{at(50 + 5 * frame)}, {at(150 - 4 * frame), 2}};
    std::vector<Object> detections = randomDetections(random, 2);
    for (const Actor& actor : actors)
      detections.push_back(face(actor.box));
    one.play(actors, detections);
    all.play(actors, detections);
    ASSERT_EQ(one.scene, all.scene) << frame;
  }
}

}  // namespace
}  // namespace spot::tracking
