// SPDX-License-Identifier: LGPL-2.1-or-later
// What is selected, what is hidden when, and what a click lands on.

#include "redaction/redactor.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "interaction/hot_spots.h"
#include "scene/selection.h"
#include "support/coverage.h"

namespace spot::redaction {
namespace {

using namespace interaction;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Object objectAt(float x, int id = 1, const char* label = "face") {
  return {.box = {x, 100, 100, 100}, .label = label, .id = TrackId(id)};
}

Scene sceneOf(std::vector<Object> objects, std::optional<Duration> lag = 0ms) {
  Scene scene;
  scene.size = {1280, 720};
  scene.objects = std::move(objects);
  scene.coverage = test::searchedUpTo(lag);
  return scene;
}

std::vector<int> shownIds(const Selection& selection, const Scene& scene) {
  std::vector<int> ids;
  for (const Object& object : selection.shownIn(scene))
    ids.push_back(int(object.id));
  return ids;
}

TEST(Selection, CombinesIdsLabelsAndSparedIds) {
  const Scene scene =
      sceneOf({objectAt(0, 1), objectAt(0, 2, "Upper Body"), objectAt(0, 3), objectAt(0, 0)});
  EXPECT_THAT(shownIds({}, scene), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(shownIds({"3,1", "", ""}, scene), ElementsAre(1, 3));
  EXPECT_THAT(shownIds({"", "face", "3"}, scene), ElementsAre(1, 0));
  EXPECT_THAT(shownIds({"1,2", "car, upper body ", ""}, scene), ElementsAre(2));
  for (const char* typed : {"1;3", " 1 , 3 ,", "1 3", "<1,3>", "1\r\n3\r\n"})
    EXPECT_THAT(shownIds({typed, " ; ", " "}, scene), ElementsAre(1, 3)) << typed;
}

TEST(Selection, APartGoesWithItsParent) {
  Scene scene = sceneOf({objectAt(0, 1), objectAt(0, 0, "eye"), objectAt(0, 2)});
  scene.objects[1].parent = 0;
  EXPECT_THAT(shownIds({"", "", "1"}, scene), ElementsAre(2));
  EXPECT_THAT(shownIds({"1", "eye", ""}, scene), ElementsAre(0));
}

TEST(Selection, ShowsOnlyConfirmedObjectsInTheFrame) {
  Scene scene = sceneOf(
      {objectAt(-50, 1), objectAt(0, 2), objectAt(0, 3), objectAt(1280, 4), objectAt(NAN, 5)});
  scene.objects[1].state = ObjectState::Tentative;
  scene.objects[2].state = ObjectState::Lost;
  EXPECT_THAT(shownIds({}, scene), ElementsAre(1));
}

TEST(Selection, RefusesWhatIsNotAnId) {
  for (const char* typed : {"face", "0", "-1", "1.5", "1-3", "4294967296"})
    EXPECT_THAT([&] { Selection("", "", typed); },
                testing::ThrowsMessage<Error>(HasSubstr("spare-ids: \"")));
}

bool hides(const std::vector<Region>& regions, const BoxF& box) {
  return std::ranges::any_of(regions, [&](const Region& region) {
    return hull(region.area, box).area() <= region.area.area() + 1;
  });
}

TEST(Redactor, HidesEveryStateWithAMargin) {
  Scene scene = sceneOf({objectAt(0, 1), objectAt(200, 2), objectAt(400, 3), objectAt(600, 4)});
  scene.objects[1].state = ObjectState::Tentative;
  scene.objects[2].state = ObjectState::Lost;
  Redactor redactor;
  redactor.push(40ms, scene);
  const std::vector<Region> regions = redactor.oldestRegions({"", "", "4"}, 0.25F);
  ASSERT_THAT(regions, SizeIs(3));
  EXPECT_EQ(regions[2].area, (BoxF{375, 75, 150, 150}));
}

std::optional<Shortfall::Cause> causeOf(const Redactor& redactor, const char* labels = "") {
  const std::optional<Shortfall> shortfall = redactor.oldestShortfall({"", labels, ""});
  return shortfall ? std::optional(shortfall->cause) : std::nullopt;
}

TEST(Redactor, AFrameIsSearchedOnceTheSearchHasBeenEverywhereSince) {
  Redactor redactor;
  redactor.push(40ms, sceneOf({}, 80ms));
  redactor.push(40ms, sceneOf({}, 41ms));
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
  redactor.push(40ms, sceneOf({}, 80ms));
  EXPECT_EQ(causeOf(redactor), std::nullopt);
  redactor.pop();
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
}

TEST(Redactor, NoLaterSearchCoversASkippedFrameOrReachesAcrossOne) {
  for (const std::optional<Scene>& skipped : {std::optional(sceneOf({}, std::nullopt)), {}}) {
    Redactor redactor;
    redactor.push(40ms, sceneOf({}, 200ms));
    redactor.push(40ms, sceneOf({}, 200ms));
    redactor.push(40ms, skipped);
    redactor.push(40ms, sceneOf({}));
    ASSERT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
    EXPECT_EQ(redactor.oldestShortfall({})->lastFrame, 1);
    redactor.pop();
    redactor.pop();
    EXPECT_EQ(causeOf(redactor),
              skipped ? Shortfall::Cause::Skipped : Shortfall::Cause::NoDetector);
  }
}

TEST(Redactor, AsksForEachSelectedLabelAndNoOther) {
  Scene scene = sceneOf({});
  scene.coverage = {{{"face", 0ms}, {"Car", 200ms}}};
  Redactor redactor;
  redactor.push(40ms, scene);
  EXPECT_EQ(causeOf(redactor, "FACE"), std::nullopt);
  EXPECT_EQ(causeOf(redactor, "car"), Shortfall::Cause::Unfinished);
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
  EXPECT_EQ(causeOf(redactor, "face,plate"), Shortfall::Cause::NoDetector);
}

TEST(Redactor, TheSearchOfOneShotDoesNotCountForTheNext) {
  Redactor redactor;
  redactor.push(40ms, sceneOf({}));
  redactor.clear();
  redactor.push(0ms, sceneOf({}, 40ms));
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
}

TEST(Redactor, ASearchThatMissesSmallObjectsCompletesNothing) {
  Scene scene = sceneOf({}, 200ms);
  scene.coverage.labels[0].minSize = 10;
  Scene coarse = sceneOf({});
  coarse.coverage.labels[0].minSize = 20;
  Redactor redactor;
  redactor.push(40ms, scene);
  redactor.completeSearch(0, coarse);
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
}

TEST(Redactor, CoversAFastFaceBackToWhereItWasWithOrWithoutATracker) {
  constexpr int kFirstSeen = 10;
  for (const int id : {1, 0}) {
    const auto faceIn = [&](int frame) { return objectAt(100 + 14 * float(frame), id); };
    Redactor redactor;
    for (int frame = 0; frame < 14; ++frame)
      redactor.push(40ms, frame < kFirstSeen ? sceneOf({}) : sceneOf({faceIn(frame)}));
    double area = INFINITY;
    for (int frame = 0; frame <= kFirstSeen; ++frame, redactor.pop()) {
      const std::vector<Region> regions = redactor.oldestRegions({}, 0.25F);
      ASSERT_THAT(regions, SizeIs(1));
      EXPECT_TRUE(hides(regions, faceIn(frame).box)) << frame;
      EXPECT_LT(regions[0].area.area(), area);
      area = regions[0].area.area();
      EXPECT_EQ(redactor.oldestRegions({"", "", "1"}, 0.25F).empty(), id == 1);
    }
  }
}

// https://forums.developer.nvidia.com/t/tracking-duration-bbox-osd/182495
TEST(Redactor, BridgesMissedDetectionsAndReachesNoFurther) {
  Redactor redactor;
  for (int frame = 0; frame < 9; ++frame)
    redactor.push(40ms, frame >= 2 && frame < 7 ? sceneOf({}) : sceneOf({objectAt(300, 0)}));
  for (; redactor.size() > 0; redactor.pop()) {
    EXPECT_THAT(redactor.oldestRegions({}, 0.25F), SizeIs(1));
    EXPECT_TRUE(hides(redactor.oldestRegions({}, 0.25F), objectAt(300).box));
  }
}

TEST(Redactor, ADoubtfulFaceReachesBackToTheLastSearchUntilItIsConfirmed) {
  Object doubtful = objectAt(300);
  doubtful.state = ObjectState::Tentative;
  const auto start = [&](Redactor& redactor) {
    for (int frame = 0; frame < 4; ++frame)
      redactor.push(40ms, sceneOf({}));
    redactor.push(40ms, sceneOf({doubtful}, 120ms));
  };
  Redactor redactor;
  start(redactor);
  EXPECT_THAT(redactor.oldestRegions({}, 0), IsEmpty());

  Redactor confirming;
  start(confirming);
  confirming.push(40ms, sceneOf({objectAt(300)}, 120ms));
  EXPECT_THAT(confirming.oldestRegions({}, 0), SizeIs(1));
  redactor.pop();
  EXPECT_THAT(redactor.oldestRegions({}, 0), SizeIs(1));
}

TEST(Redactor, ATrackFoundElsewhereIsCoveredThereToo) {
  Redactor redactor;
  redactor.push(40ms, sceneOf({objectAt(100)}));
  redactor.push(40ms, sceneOf({objectAt(600)}));
  EXPECT_TRUE(hides(redactor.oldestRegions({}, 0), objectAt(600).box));
}

TEST(Redactor, ACompletedSearchAddsOnlyUnknownFaces) {
  Redactor redactor;
  redactor.push(40ms, sceneOf({objectAt(100)}, 200ms));
  redactor.push(40ms, sceneOf({objectAt(100)}, 200ms));
  redactor.completeSearch(1, sceneOf({objectAt(105, 0), objectAt(700, 0)}));
  for (; redactor.size() > 0; redactor.pop()) {
    EXPECT_EQ(causeOf(redactor), std::nullopt);
    const std::vector<Region> regions = redactor.oldestRegions({"", "", "1"}, 0);
    EXPECT_THAT(regions, SizeIs(1));
    EXPECT_TRUE(hides(regions, objectAt(700).box));
  }
}

TEST(HotSpots, PicksTheFrameOnScreenAndItsSmallestObject) {
  HotSpots spots;
  EXPECT_EQ(spots.onScreen(0ms), nullptr);
  for (const Duration time : {40ms, 80ms, 400ms})
    spots.add({time, 40ms, sceneOf({{.box = {0, 0, 500, 500}, .label = "body"}, objectAt(100)})});
  EXPECT_EQ(spots.onScreen(59ms)->runningTime, 40ms);
  EXPECT_EQ(spots.onScreen(61ms)->runningTime, 80ms);
  EXPECT_EQ(spots.onScreen(std::nullopt)->runningTime, 400ms);
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({150, 150}, {})->label, "face");
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({50, 50}, {})->label, "body");
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({500, 50}, {}), std::nullopt);
}

TEST(HotSpots, ForgetsTheOldest) {
  HotSpots spots;
  for (size_t frame = 0; frame <= HotSpots::kMostRemembered; ++frame)
    spots.add({frame * 40ms, 40ms, {}});
  EXPECT_EQ(spots.onScreen(0ms)->runningTime, 40ms);
}

}  // namespace
}  // namespace spot::redaction
