// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/searcher.h"

#include <gmock/gmock.h>

#include "lib/cascade_stream.h"
#include "support/coverage.h"
#include "support/stage.h"

namespace spot::search {
namespace {

using namespace cascade_detector;
using namespace std::chrono_literals;
using test::OwnedFrame;
using test::staged;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(SegmentedSearch, AgreesWithTheFullScanOnRealFootage) {
  const auto clip = test::readClip(test::samplePath("Megamind.avi"),
                                   {.frames = 60, .first = 70, .size = {360, 264}});
  Stream segmented({}, "frontalface_default");
  Stream full({}, "frontalface_default");
  int wanted = 0;
  int same = 0;
  int given = 0;
  double share = 0;
  for (const OwnedFrame& frame : clip.frames) {
    const background::Motion motion = segmented.motionOf(frame);
    const Scene found = segmented.search(frame, &motion);
    EXPECT_EQ(test::coverageOf(found).lag, 0s);
    given += int(found.objects.size());
    share += segmented.shareEvaluated() / double(clip.frames.size());
    for (const Object& object : full.search(frame, nullptr).objects) {
      ++wanted;
      same += std::ranges::any_of(found.objects, testing::Matches(IsAt(object.box)));
    }
  }
  EXPECT_GT(wanted, 50);
  EXPECT_GE(same, 0.98 * std::max(wanted, given));
  EXPECT_LT(share, 0.9);
}

// https://github.com/blakeblackshear/frigate/issues/14
TEST(SegmentedSearch, KeepsAStillObjectForLittleAndDropsOneThatLeaves) {
  const OwnedFrame frame = staged(kSize, {kLeft});
  Stream stream;
  const Scene first = stream.next(frame);
  ASSERT_THAT(first.objects, ElementsAre(IsAt(kLeft)));
  for (int i = 0; i < 60; ++i) {
    ASSERT_EQ(stream.next(frame), first);
    EXPECT_LT(stream.shareEvaluated(), 0.12);
  }
  EXPECT_THAT(stream.next(staged(kSize, {kRight})).objects, ElementsAre(IsAt(kRight)));
}

// https://github.com/blakeblackshear/frigate/issues/2855
TEST(SegmentedSearch, NoticesWhatTheMaskMisses) {
  const OwnedFrame empty(kSize);
  const OwnedFrame face = staged(kSize, {kLeft});
  Stream stream;
  const auto unseen = [&](const OwnedFrame& frame) {
    const background::Motion none = stream.motionOf(empty);
    return stream.search(frame, &none).objects;
  };
  unseen(empty);
  for (Duration time{}; time < 1s; time += 40ms)
    unseen(face);
  EXPECT_THAT(unseen(face), ElementsAre(IsAt(kLeft)));
  EXPECT_THAT(unseen(empty), IsEmpty());
}

TEST(SegmentedSearch, FallsBackToAFullScan) {
  const OwnedFrame empty(kSize);
  const std::pair<const char*, std::function<void(background::Motion&)>> mishaps[] = {
      {"cut", [](background::Motion& motion) { motion.cut = true; }},
      {"dropped frame", [](background::Motion& motion) { ++motion.sequence; }},
      {"other source", [](background::Motion& motion) { ++motion.source; }},
      {"rescaled", [](background::Motion& motion) { motion.size.width /= 2; }},
  };
  for (const auto& [name, mishap] : mishaps) {
    Stream stream;
    stream.hold(empty, 120ms);
    background::Motion none = stream.motionOf(empty);
    mishap(none);
    EXPECT_THAT(stream.search(staged(kSize, {kLeft}), &none).objects, ElementsAre(IsAt(kLeft)))
        << name;
    EXPECT_EQ(stream.shareEvaluated(), 1) << name;
  }
}

TEST(Searcher, MergesTheCascadesOfOneLabelOnly) {
  const OwnedFrame frame = staged(kSize, {kLeft});
  const Scene one = Stream({}, "frontalface_alt2").next(frame);
  const Scene merged = Stream({}, "frontalface_alt2,frontalface_default:both").next(frame);
  ASSERT_THAT(merged.objects, ElementsAre(IsAt(kLeft)));
  EXPECT_GT(merged.objects[0].confidence, one.objects.at(0).confidence);
  const Scene apart = Stream({}, "a=frontalface_default,face=frontalface_alt2").next(frame);
  ASSERT_THAT(apart.objects, ElementsAre(IsAt(kLeft), one.objects[0]));
  EXPECT_EQ(apart.objects[0].label, "a");
}

TEST(Searcher, FindsPartsInItsOwnObjectsAndInThoseFromUpstream) {
  const OwnedFrame frame = staged(kSize, {kLeft, kRight});
  const Scene together = Stream({}, "eye:in=face,frontalface_alt2").next(frame);
  EXPECT_EQ(Stream({}, "eye:in=face").search(frame, nullptr, Pace::OnTime, Stream().next(frame)),
            together);
  std::array<int, 2> eyes{};
  for (const Object& part : std::span(together.objects).subspan(2)) {
    EXPECT_EQ(part.label, "eye");
    const BoxF face = together.objects.at(part.parent).box;
    EXPECT_TRUE(face.contains(part.box.center()));
    eyes.at(part.parent) += part.box.center().y < face.center().y;
  }
  EXPECT_THAT(eyes, ElementsAre(2, 2));
}

TEST(Searcher, RanksAFaceAboveClutter) {
  const auto still = test::readClip(test::samplePath("leuvenA.jpg"));
  std::vector<Object> objects = Stream({.minNeighbors = 1}, "frontalface_default")
                                    .next(staged(still.frames[0], {kRight}))
                                    .objects;
  std::ranges::sort(objects, std::greater(), &Object::confidence);
  ASSERT_GE(objects.size(), 2);
  EXPECT_THAT(objects[0], IsAt(kRight));
  EXPECT_GT(objects[0].confidence, 0.8);
  EXPECT_LT(objects[1].confidence, 0.6);
}

TEST(Searcher, ScalesSizesWithThePicture) {
  const OwnedFrame frame = staged(kSize, {{30, 30, 40, 40}, {200, 60, 120, 120}});
  EXPECT_THAT(Stream({.search = {.minSize = 360, .sizeReference = 1080}}).next(frame).objects,
              ElementsAre(IsAt(BoxF{200, 60, 120, 120})));
  EXPECT_THAT(Stream({.search = {.maxSize = 270, .sizeReference = 1080}}).next(frame).objects,
              ElementsAre(IsAt(BoxF{30, 30, 40, 40})));
}

TEST(Searcher, CountsOnlyWhatTwoDetectorsHaveBothSearched) {
  Scene upstream;
  upstream.coverage = {{{"face", 200ms, {kLeft}}, {"car", 80ms}}};
  const Scene scene = Stream().search(OwnedFrame(kSize), nullptr, Pace::OnTime, upstream);
  EXPECT_THAT(scene.coverage.labels,
              ElementsAre(LabelCoverage{"face", 200ms, {kLeft}, 30}, LabelCoverage{"car", 80ms}));
}

class EitherMode : public testing::TestWithParam<bool> {
 protected:
  Stream stream(SearchOptions options = {}, int threads = 1) const {
    return Stream({.verify = GetParam(), .search = std::move(options)},
                  GetParam() ? kFaceCascades : "frontalface_alt2", threads);
  }
};
INSTANTIATE_TEST_SUITE_P(Verification, EitherMode, testing::Bool());

// https://bugzilla.gnome.org/show_bug.cgi?id=722158
TEST_P(EitherMode, FindsEverySize) {
  const std::vector<BoxF> faces = {{20, 20, 40, 40}, {30, 200, 120, 120}, {300, 100, 400, 400}};
  EXPECT_THAT(confirmed(stream().hold(staged(Size{820, 620}, faces), 120ms)),
              UnorderedElementsAre(IsAt(faces[0]), IsAt(faces[1]), IsAt(faces[2])));
}

// https://github.com/opencv/opencv/pull/445
TEST_P(EitherMode, KeepsBoxesInsideThePicture) {
  const Scene scene = stream().next(
      staged(kSize, {{0, 0, 70, 70}, {330, 0, 70, 70}, {0, 170, 70, 70}, {330, 170, 70, 70}}));
  EXPECT_GE(scene.objects.size(), 3);
  for (const Object& object : scene.objects)
    EXPECT_NEAR(intersection(object.box, BoxF::of(kSize)).area(), object.box.area(), 0.01);
}

TEST_P(EitherMode, TakesAnyPictureSize) {
  Stream changing = stream();
  for (const Size size : {Size{1, 1}, {19, 300}, {20, 20}, {300, 21}, {31, 31}})
    EXPECT_EQ(test::coverageOf(changing.next(OwnedFrame(size))).lag, 0s);
  EXPECT_THAT(confirmed(changing.next(staged(kSize, {kLeft}))), ElementsAre(IsAt(kLeft)));
}

TEST_P(EitherMode, KeepsToItsArea) {
  const OwnedFrame frame = staged(kSize, {kLeft, kRight});
  Stream included = stream({.area = {.include = {{200, 60, 200, 120}}}});
  const Scene scene = included.next(frame);
  EXPECT_THAT(confirmed(scene), ElementsAre(IsAt(kRight)));
  EXPECT_THAT(test::coverageOf(scene).areas, ElementsAre(BoxF{200, 60, 200, 120}));
  EXPECT_LT(included.shareEvaluated(), 0.5);
  EXPECT_THAT(confirmed(stream({.area = {.exclude = {kRight}}}).next(frame)),
              ElementsAre(IsAt(kLeft)));
}

TEST_P(EitherMode, FindsANewcomerWithinThePeriodAndFollowsItOnEveryFrame) {
  for (int phase = 1; phase <= 8; ++phase) {
    Stream spread = stream({.period = 320ms});
    spread.hold(OwnedFrame(kSize), phase * 40ms);
    BoxF face = kLeft;
    for (int frame = 0; frame < 16; ++frame, face.x += 4) {
      const Scene scene = spread.next(staged(kSize, {face}));
      EXPECT_LT(spread.shareEvaluated(), 0.25);
      if (frame * 40ms >= test::coverageOf(scene).lag.value()) {
        EXPECT_THAT(confirmed(scene), ElementsAre(IsAt(face))) << phase << " " << frame;
      }
    }
  }
}

TEST_P(EitherMode, CarriesBoxesOverAVeryLateFrameAndSaysSo) {
  const OwnedFrame frame = staged(kSize, {kLeft});
  Stream late = stream();
  late.next(frame);
  const Scene carried = late.next(staged(kSize, {kLeft, kRight}), Pace::VeryLate);
  ASSERT_THAT(confirmed(carried), ElementsAre(IsAt(kLeft)));
  EXPECT_EQ(carried.objects[0].origin, ObjectOrigin::Tracked);
  EXPECT_THAT(carried.coverage.labels, ElementsAre(LabelCoverage{"face"}));
  EXPECT_EQ(confirmed(late.next(staged(kSize, {kLeft, kRight}))).size(), 2);

  background::Motion cut = late.motionOf(frame);
  cut.cut = true;
  const Scene unseen = late.search(frame, &cut, Pace::VeryLate);
  EXPECT_THAT(unseen.objects, IsEmpty());
  EXPECT_FALSE(test::coverageOf(unseen).lag);
}

TEST_P(EitherMode, GivesTheSameOnAnyNumberOfThreads) {
  const auto clip = test::readClip(test::samplePath("Megamind.avi"),
                                   {.frames = 20, .first = 90, .size = {360, 264}});
  Stream one = stream({.period = 200ms}, 1);
  Stream all = stream({.period = 200ms}, 0);
  for (const OwnedFrame& frame : clip.frames)
    ASSERT_EQ(one.next(frame), all.next(frame));
}

}  // namespace
}  // namespace spot::search
