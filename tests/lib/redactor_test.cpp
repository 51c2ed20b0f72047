// SPDX-License-Identifier: LGPL-2.1-or-later
// What is hidden when, and who is spared.

#include "redaction/redactor.h"

#include <gmock/gmock.h>

#include <cmath>

#include "lib/made_up_scenes.h"
#include "support/stage.h"

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;
using test::objectAt;
using test::sceneOf;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

/// Each differs from the one before, as those of a film do.
Picture blank(size_t frame = 0) {
  static const auto frames = [] {
    std::array both{test::OwnedFrame(test::kSceneSize), test::OwnedFrame(test::kSceneSize)};
    both[1].plane(0).row(0)[0] = 0;
    return both;
  }();
  return frames.at(frame % 2).picture();
}

std::optional<Shortfall::Cause> causeOf(const Redactor& redactor, const char* labels = "") {
  const std::optional<Shortfall> shortfall = redactor.oldestShortfall({"", labels, ""});
  return shortfall ? std::optional(shortfall->cause) : std::nullopt;
}

TEST(Redactor, AFrameIsSearchedOnceTheSearchHasBeenEverywhereSince) {
  Redactor redactor;
  redactor.push(40ms, blank(), sceneOf({}, 80ms));
  redactor.push(40ms, blank(), sceneOf({}, 41ms));
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
  redactor.push(40ms, blank(), sceneOf({}, 80ms));
  EXPECT_EQ(causeOf(redactor), std::nullopt);
  redactor.pop({}, {});
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
}

TEST(Redactor, NoLaterSearchCoversASkippedFrameOrReachesAcrossOne) {
  for (const std::optional<Scene>& skipped : {std::optional(sceneOf({}, std::nullopt)), {}}) {
    Redactor redactor;
    redactor.push(40ms, blank(), sceneOf({}, 200ms));
    redactor.push(40ms, blank(), sceneOf({}, 200ms));
    redactor.push(40ms, blank(), skipped);
    redactor.push(40ms, blank(), sceneOf({}));
    ASSERT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
    redactor.pop({}, {});
    redactor.pop({}, {});
    EXPECT_EQ(causeOf(redactor),
              skipped ? Shortfall::Cause::Skipped : Shortfall::Cause::NoDetector);
  }
}

TEST(Redactor, AsksForEachSelectedLabelAndNoOther) {
  Scene scene = sceneOf({});
  scene.coverage = {{{"face", 0ms}, {"Car", 200ms}}};
  Redactor redactor;
  redactor.push(40ms, blank(), scene);
  EXPECT_EQ(causeOf(redactor, "FACE"), std::nullopt);
  EXPECT_EQ(causeOf(redactor, "car"), Shortfall::Cause::Unfinished);
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
  EXPECT_EQ(causeOf(redactor, "face,plate"), Shortfall::Cause::NoDetector);
}

TEST(Redactor, TheSearchOfOneShotDoesNotCountForTheNext) {
  Redactor redactor;
  redactor.push(40ms, blank(), sceneOf({}));
  redactor.startShot();
  redactor.push(0ms, blank(), sceneOf({}, 40ms));
  EXPECT_EQ(causeOf(redactor), Shortfall::Cause::Unfinished);
}

/// The masks of each frame, with 0.6 s held. With no `frames` the pictures are blank.
std::vector<Masks> masksOf(const std::vector<Scene>& scenes, const Selection& selection = {},
                           const std::vector<test::OwnedFrame>& frames = {}) {
  const MaskOptions options{.margin = 0.3F};
  Redactor redactor;
  std::vector<Masks> masks;
  for (size_t i = 0; i < scenes.size(); ++i) {
    redactor.push(40ms, frames.empty() ? blank(i) : frames[i].picture(), scenes[i]);
    if (redactor.size() > 15)
      masks.push_back(redactor.pop(selection, options));
  }
  while (redactor.size() > 0)
    masks.push_back(redactor.pop(selection, options));
  return masks;
}

/// Each of `parts` is a number of frames and what they hold.
std::vector<Scene> film(const std::vector<std::pair<int, std::vector<Object>>>& parts) {
  std::vector<Scene> scenes;
  for (const auto& [frames, objects] : parts)
    scenes.insert(scenes.end(), frames, sceneOf(objects));
  return scenes;
}

bool hides(const Masks& masks, const BoxF& box) {
  return std::ranges::any_of(masks.regions, [&](const Region& region) {
    return hull(region.area, box).area() <= region.area.area() + 1;
  });
}

/// A character for each frame: # where `box` is hidden.
std::string chart(const std::vector<Masks>& masks, const BoxF& box = objectAt(300).box) {
  std::string text;
  for (const Masks& frame : masks)
    text += hides(frame, box) ? '#' : '.';
  return text;
}

Object in(ObjectState state, Object object, float confidence = 1) {
  object.state = state;
  object.origin = state == ObjectState::Lost ? ObjectOrigin::Tracked : ObjectOrigin::Detected;
  object.confidence = confidence;
  return object;
}

TEST(Redactor, HidesEveryStateWithAMargin) {
  const std::vector<Masks> masks =
      masksOf({sceneOf({objectAt(0, 1, "car"), in(ObjectState::Tentative, objectAt(200, 2, "car")),
                        in(ObjectState::Lost, objectAt(400, 3, "car"))})});
  ASSERT_THAT(masks[0].regions, SizeIs(3));
  EXPECT_EQ(rounded(masks[0].regions[2].area), (Box{370, 70, 160, 160}));
  EXPECT_EQ(masks[0].regions[2].shape, Shape::Box);
}

TEST(Redactor, AFaceGetsAnOvalThatReachesOverItsHair) {
  Object face = objectAt(300);
  const auto maskOf = [&] { return masksOf({sceneOf({face})})[0].regions.at(0); };
  EXPECT_EQ(maskOf().shape, Shape::Oval);
  EXPECT_EQ(rounded(maskOf().area), (Box{270, 60, 160, 160}));
  face.landmarks = {{{370, 130}, {370, 170}, {350, 150}, {330, 135}, {330, 165}}};
  EXPECT_EQ(rounded(maskOf().area), (Box{280, 70, 160, 160}));
}

TEST(Redactor, AVanIsHiddenAsACarWhateverItIsCalled) {
  const Scene street = sceneOf({objectAt(300, 1, "truck"), objectAt(600, 2, "person")});
  const Masks masks = masksOf({street}, {"", "car", ""})[0];
  EXPECT_THAT(masks.regions, SizeIs(1));
  EXPECT_TRUE(hides(masks, objectAt(300).box));
}

TEST(Redactor, CoversAFastFaceBackToTheLastSearchWithOrWithoutATracker) {
  constexpr int kFirstSeen = 9;
  for (const int id : {1, 0}) {
    const auto faceIn = [&](int frame) { return objectAt(100 + 14 * float(frame), id); };
    std::vector<Scene> scenes(kFirstSeen, sceneOf({}));
    for (int frame = kFirstSeen; frame < 16; ++frame)
      scenes.push_back(sceneOf({faceIn(frame)}, 360ms));
    const std::vector<Masks> masks = masksOf(scenes);
    for (int frame = 0; frame < 16; ++frame) {
      EXPECT_THAT(masks[frame].regions, SizeIs(1));
      EXPECT_TRUE(hides(masks[frame], faceIn(frame).box)) << frame;
    }
  }
}

TEST(Redactor, FollowsANewFaceBackAlongItsCurveWithAMaskOfItsOwnSize) {
  const auto boxIn = [](int frame) {
    const float time = float(frame) / 4;
    return BoxF{300 + 40 * std::cos(time), 200 + 40 * std::sin(time), 80, 80};
  };
  std::vector<test::OwnedFrame> frames;
  std::vector<Scene> scenes(15, sceneOf({}));
  scenes.push_back(sceneOf({{.box = boxIn(15), .label = "face", .id = TrackId(1)}}));
  frames.reserve(scenes.size());
  for (size_t frame = 0; frame < scenes.size(); ++frame)
    frames.push_back(test::staged(test::kSceneSize, {boxIn(int(frame))}));
  const std::vector<Masks> masks = masksOf(scenes, {}, frames);
  for (int frame = 0; frame <= 15; ++frame) {
    ASSERT_TRUE(hides(masks[frame], boxIn(frame))) << frame;
    EXPECT_LT(masks[frame].regions[0].area.width, 150);
  }
}

// https://forums.developer.nvidia.com/t/tracking-duration-bbox-osd/182495
TEST(Redactor, BridgesAGapAndLetsGoOfWhatHasLeft) {
  for (const int id : {1, 0}) {
    const Object face = objectAt(300, id);
    EXPECT_EQ(chart(masksOf(film({{2, {face}}, {12, {}}, {2, {face}}, {14, {}}}))),
              "#########################.....");
  }
  EXPECT_EQ(
      chart(masksOf(film({{2, {objectAt(300)}}, {14, {in(ObjectState::Lost, objectAt(300))}}}))),
      "###########.....");
}

TEST(Redactor, ALostTrackThatIsDetectedIsHiddenBeforeItIsTakenUpAgain) {
  Object glimpse = in(ObjectState::Lost, objectAt(300));
  glimpse.origin = ObjectOrigin::Detected;
  EXPECT_EQ(chart(masksOf(film({{16, {in(ObjectState::Lost, objectAt(300))}}, {1, {glimpse}}}))),
            "##########...####");
}

TEST(Redactor, ATrackFoundElsewhereIsCoveredThereToo) {
  const std::vector<Masks> masks = masksOf(film({{1, {objectAt(300)}}, {1, {objectAt(600)}}}));
  EXPECT_EQ(chart(masks), "##");
  EXPECT_EQ(chart(masks, objectAt(600).box), "##");
}

TEST(Redactor, ADoubtfulDetectionMustBeRepeatedWhereThereIsTime) {
  const auto chartOf = [](float confidence, int times) {
    return chart(masksOf(film(
        {{8, {}}, {times, {in(ObjectState::Tentative, objectAt(300), confidence)}}, {5, {}}})));
  };
  EXPECT_EQ(chartOf(0.7F, 1), ".....#######..");
  EXPECT_EQ(chartOf(0.55F, 3), "................");
  EXPECT_EQ(chartOf(0.55F, 4), ".....##########..");
  EXPECT_EQ(chartOf(0.4F, 4), ".................");
  const Object car = in(ObjectState::Tentative, objectAt(300, 1, "car"), 0.4F);
  EXPECT_EQ(chart(masksOf(film({{8, {}}, {4, {car}}, {5, {}}}))), ".....##########..");
}

TEST(Redactor, InAPhotographADoubtfulDetectionIsHiddenUnlessItIsLarge) {
  Object face = in(ObjectState::Tentative, objectAt(300), 0.4F);
  EXPECT_EQ(chart(masksOf({sceneOf({face})})), "#");
  face.box = face.box.grown(50, 50);
  EXPECT_EQ(chart(masksOf({sceneOf({face})})), ".");
}

TEST(Redactor, APhotographThatIsHeldIsStillAPhotograph) {
  const auto scenes = film({{20, {in(ObjectState::Tentative, objectAt(300), 0.4F)}}});
  std::vector<test::OwnedFrame> held;
  std::generate_n(std::back_inserter(held), scenes.size(),
                  [] { return test::OwnedFrame(test::kSceneSize); });
  EXPECT_EQ(chart(masksOf(scenes, {}, held)), std::string(20, '#'));
  EXPECT_EQ(chart(masksOf(scenes)), std::string(20, '.'));
}

TEST(Redactor, ADoubtfulFaceHasTwiceTheMarginUnlessItIsLarge) {
  Object face = in(ObjectState::Tentative, objectAt(300), 0.55F);
  const auto growth = [&] {
    return masksOf({sceneOf({face})})[0].regions.at(0).area.width / face.box.width;
  };
  EXPECT_FLOAT_EQ(growth(), 2.2F);
  face.box = face.box.grown(50, 50);
  EXPECT_FLOAT_EQ(growth(), 1.6F);
}

TEST(Redactor, AMaskIsSteadierThanItsBoxes) {
  std::vector<Scene> scenes;
  for (int frame = 0; frame < 40; ++frame) {
    Object face = objectAt(frame % 2 == 0 ? 296 : 304);
    face.box = frame == 20 ? face.box.grown(15, 15) : face.box;
    scenes.push_back(sceneOf({face}));
  }
  const std::vector<Masks> masks = masksOf(scenes);
  for (int frame = 6; frame < 34; ++frame) {
    const BoxF before = masks[frame - 1].regions.at(0).area;
    const BoxF now = masks[frame].regions.at(0).area;
    EXPECT_TRUE(hides(masks[frame], scenes[frame].objects[0].box));
    EXPECT_NEAR(now.center().x, before.center().x, 1);
    EXPECT_NEAR(now.width / before.width, 1, 0.09);
  }
}

TEST(Redactor, CarriesMasksAcrossAGradualCut) {
  std::vector<Scene> scenes = film({{4, {objectAt(300, 1)}}, {4, {objectAt(600, 2)}}});
  scenes[4].cut = scenes[4].gradual = true;
  const std::vector<Masks> masks = masksOf(scenes);
  EXPECT_EQ(chart(masks), "########");
  EXPECT_EQ(chart(masks, objectAt(600).box), ".#######");
}

Object known(int id, int person, const char* name = "") {
  Object face = objectAt(300, id);
  face.person = PersonId(person);
  face.name = name;
  return face;
}

const Object kUnknown = objectAt(300);
const Object kLost = in(ObjectState::Lost, kUnknown);
const Selection kSparingOne("", "", "1");
const Selection kSparingAnn("", "", "", {}, NameList({"Ann"}));

TEST(Sparing, EndsWhenTheTrackIsLost) {
  for (const std::vector<Object>& gap : {std::vector{kLost}, std::vector<Object>{}}) {
    EXPECT_EQ(chart(masksOf(film({{4, {kUnknown}}, {6, gap}, {4, {kUnknown}}}), kSparingOne)),
              ".......#######");
  }
}

TEST(Sparing, EndsAtADissolveThatTheTrackOutlasts) {
  std::vector<Scene> scenes = film({{60, {kUnknown}}});
  scenes[20].cut = scenes[20].gradual = true;
  EXPECT_EQ(chart(masksOf(scenes, kSparingOne)), "....." + std::string(55, '#'));
}

TEST(Sparing, ComesBackOnlyWithAMatch) {
  const auto after = [](const Object& returned) {
    const auto scenes = film({{4, {known(1, 7)}},
                              {6, {kLost}},
                              {2, {objectAt(300, int(returned.id))}},
                              {2, {returned}}});
    return chart(masksOf(scenes, kSparingOne));
  };
  EXPECT_EQ(after(known(1, 7)), "..............");
  EXPECT_EQ(after(known(2, 7)), "..............");
  EXPECT_EQ(after(known(1, 8)), ".......#######");
}

TEST(Sparing, EndsWithTheFramesStillHeldWhenTheFaceNoLongerMatches) {
  for (const Selection& selection : {kSparingOne, kSparingAnn}) {
    for (const Object& other : {known(1, 8), kUnknown}) {
      EXPECT_EQ(chart(masksOf(film({{18, {known(1, 7, "Ann")}}, {2, {other}}}), selection)),
                "...#################");
    }
  }
}

TEST(Sparing, AFaceIsHiddenUntilItIsKnownAndTheHeldFramesAreThenClear) {
  EXPECT_EQ(chart(masksOf(film({{18, {kUnknown}}, {2, {known(1, 7, "Ann")}}}), kSparingAnn)),
            "###.................");
  EXPECT_EQ(chart(masksOf(film({{2, {kUnknown}}, {2, {known(1, 7, "Bo")}}}), kSparingAnn)), "####");
}

TEST(Sparing, AFaceMayBeTheOneToHideUntilItIsKnownToBeAnother) {
  const Selection onlyAnn("", "", "", NameList({"Ann"}));
  EXPECT_EQ(chart(masksOf(film({{17, {kUnknown}}, {2, {known(1, 8)}}}), onlyAnn)),
            "##.................");
  EXPECT_EQ(chart(masksOf(film({{2, {kUnknown}}, {2, {known(1, 7, "Ann")}}}), onlyAnn)), "####");
}

TEST(Sparing, NobodyIsSparedWhileTwoShotsAreMixed) {
  std::vector<Scene> scenes = film({{17, {known(1, 7, "Ann")}}, {27, {known(2, 7, "Ann")}}});
  scenes[17].cut = scenes[17].gradual = true;
  EXPECT_EQ(chart(masksOf(scenes, kSparingAnn)), ".." + std::string(40, '#') + "..");
}

TEST(Sparing, OnlyAnotherFaceMayCoverASparedOne) {
  const Object repeat = in(ObjectState::Tentative, objectAt(310, 0));
  const Object doubtful = in(ObjectState::Tentative, objectAt(220, 2));
  const Masks masks =
      masksOf({sceneOf({kUnknown, doubtful, objectAt(380, 3), repeat})}, kSparingOne)[0];
  EXPECT_THAT(masks.regions, ElementsAre(testing::Field(&Region::yields, true),
                                         testing::Field(&Region::yields, false)));
  ASSERT_THAT(masks.keptClear, SizeIs(1));
  EXPECT_EQ(hull(masks.keptClear[0].area, kUnknown.box), masks.keptClear[0].area);
}

}  // namespace
}  // namespace spot::redaction
