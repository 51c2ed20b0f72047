// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include "support/harness.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Le;
using testing::SizeIs;

constexpr Size kSize = {320, 240};

/// A real picture, panned so that it moves left by `shift` pixels.
BufferPtr panned(int shift = 0) {
  static const Clip still = readClip(samplePath("fruits.jpg"));
  return toBuffer(still.frames.at(0).luma().part({shift, 100, kSize.width, kSize.height}));
}

std::string caps() { return videoCaps(kSize, "GRAY8"); }

std::vector<std::string> changes(Harness& harness) {
  std::vector<std::string> texts;
  for (const GstStructure* message : harness.messages("spot-track")) {
    guint id = 0;
    gst_structure_get_uint(message, "id", &id);
    texts.push_back(std::to_string(id) + " " + gst_structure_get_string(message, "state"));
  }
  return texts;
}

guint addTarget(Harness& harness, const Box& box) {
  guint id = 0;
  g_signal_emit_by_name(harness.element("spottrack"), "add-target", box.x, box.y, box.width,
                        box.height, &id);
  return id;
}

bool removeTarget(Harness& harness, guint id) {
  gboolean removed = FALSE;
  g_signal_emit_by_name(harness.element("spottrack"), "remove-target", id, &removed);
  return removed;
}

TEST(SpotTrack, FollowsTheBoxThatItIsGivenWithEachModel) {
  for (const std::string model : {"auto", "adaptive", "hog", "fused"}) {
    const double least = model == "hog" ? 0.5 : 0.7;  // Its blocks place a target only coarsely.
    Harness harness("spottrack box=150,60,80,80 model=" + model, caps());
    for (int frame = 0; frame < 20; ++frame) {
      const Scene scene = harness.analyse(panned(3 * frame));
      ASSERT_THAT(confirmedIn(scene), SizeIs(1));
      EXPECT_EQ(scene.objects[0].id, TrackId{1});
      ASSERT_GT(iou(scene.objects[0].box, toFloat({150 - 3 * frame, 60, 80, 80})), least)
          << model << ", frame " << frame;
      EXPECT_EQ(coverageOf(scene, "object").lag, 0s);
    }
    harness.end();
    EXPECT_THAT(changes(harness), ElementsAre("1 confirmed", "1 ended"));
  }
}

TEST(SpotTrack, DoesNotClaimASearchThatNobodyMade) {
  Harness harness("spottrack", caps());
  EXPECT_THAT(harness.analyse(panned()).coverage.labels, IsEmpty());
  Scene partial;
  partial.size = kSize;
  partial.coverage = searchedUpTo(300ms);
  EXPECT_EQ(harness.analyse(panned(), partial).coverage, partial.coverage);
}

TEST(SpotTrack, ANewBoxReplacesTheOld) {
  Harness harness("spottrack box=150,60,80,80", caps());
  harness.analyse(panned());
  harness.set("spottrack", "particles", "100");
  harness.analyse(panned());
  harness.set("spottrack", "box", "10,10,50,50; 300,200,50,50");
  const Scene scene = harness.analyse(panned());
  ASSERT_THAT(scene.objects, SizeIs(2));
  EXPECT_EQ(rounded(scene.objects[1].box), (Box{300, 200, 20, 40}));
  harness.set("spottrack", "box", "");
  EXPECT_THAT(harness.analyse(panned()).objects, IsEmpty());
  EXPECT_THAT(changes(harness), ElementsAre("1 confirmed", "1 ended", "2 confirmed", "3 confirmed",
                                            "2 ended", "3 ended"));
}

TEST(SpotTrack, RefusesABadBoxByName) {
  for (const auto& [box, cause] : {std::pair{"1,2,3", "has 3 numbers"},
                                   std::pair{"900,20,30,30", "outside the 320x240 frame"}}) {
    Pipeline pipeline("videotestsrc num-buffers=2 ! " + caps() + " ! spottrack box=" + box +
                      " ! fakesink");
    EXPECT_FALSE(pipeline.run());
    EXPECT_THAT(pipeline.error(), HasSubstr(cause));
  }
}

TEST(SpotTrack, AddsAndRemovesTargetsBySignal) {
  Harness harness("spottrack", caps());
  EXPECT_EQ(addTarget(harness, {150, 60, 80, 80}), 1U);
  harness.analyse(panned());
  EXPECT_EQ(addTarget(harness, {20, 20, 60, 60}), 2U);
  EXPECT_EQ(addTarget(harness, {400, 20, 60, 60}), 0U);
  EXPECT_EQ(addTarget(harness, {20, 20, 0, 60}), 0U);
  EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("outside"), HasSubstr("width")));
  EXPECT_THAT(harness.analyse(panned()).objects, SizeIs(2));

  EXPECT_TRUE(removeTarget(harness, 1));
  EXPECT_FALSE(removeTarget(harness, 7));
  const Scene scene = harness.analyse(panned());
  ASSERT_THAT(scene.objects, SizeIs(1));
  EXPECT_EQ(scene.objects[0].id, TrackId{2});
  EXPECT_THAT(changes(harness), ElementsAre("1 confirmed", "2 confirmed", "1 ended"));
}

TEST(SpotTrack, TakesATargetFromDownstreamAtAnotherSize) {
  Harness harness("spottrack", caps());
  harness.analyse(panned());
  GstStructure* request = gst_structure_new_from_string(
      "spot-add-target, x=10.0, y=20.0, width=30.0, height=40.0, frame-width=160, "
      "frame-height=120");
  EXPECT_TRUE(gst_harness_push_upstream_event(
      harness.get(), gst_event_new_custom(GST_EVENT_CUSTOM_UPSTREAM, request)));
  EXPECT_EQ(rounded(harness.analyse(panned()).objects.at(0).box), (Box{20, 40, 60, 80}));
}

TEST(SpotTrack, EndsAtASeekAndStartsAgainOnTheBoxesOwnFrame) {
  Harness harness("spottrack box=150,60,80,80", caps());
  harness.analyse(panned());
  harness.seek(10s);
  EXPECT_THAT(harness.analyse(panned(50)).objects, IsEmpty());
  harness.seek(0s);
  harness.analyse(panned());
  EXPECT_THAT(changes(harness), ElementsAre("1 confirmed", "1 ended", "2 confirmed"));
}

// https://github.com/open-edge-platform/dlstreamer/issues/362
TEST(SpotTrack, EndsAtACutWithOrWithoutABackgroundModel) {
  const Clip clip =
      readClip(samplePath("Megamind.avi"), {.frames = 16, .first = 90, .size = kSize});
  for (const std::string upstream : {"", "spotbackground ! "}) {
    Harness harness(upstream + "spottrack box=100,60,80,80", videoCaps(kSize));
    bool cut = false;
    for (const OwnedFrame& frame : clip.frames) {
      const Scene scene = harness.analyse(toBuffer(frame));
      cut |= scene.cut;
      EXPECT_THAT(scene.objects, SizeIs(cut ? 0 : 1));
    }
    EXPECT_THAT(changes(harness), ElementsAre("1 confirmed", "1 ended"));
  }
}

TEST(SpotTrack, EndsInADissolveWithOrWithoutABackgroundModel) {
  const auto still = [](const char* name) {
    return readClip(samplePath(name), {.frames = 1, .size = kSize}).frames.at(0);
  };
  const OwnedFrame from = still("building.jpg");
  const OwnedFrame to = still("vtest.avi");
  for (const std::string upstream : {"", "spotbackground ! "}) {
    Harness harness(upstream + "spottrack box=100,60,80,80", videoCaps(kSize));
    int cuts = 0;
    for (int i = -10; i < 20; ++i) {
      OwnedFrame frame = from;
      const double progress = std::clamp(i / 12.0, 0.0, 1.0);
      for (int y = 0; y < kSize.height; ++y) {
        std::transform(from.luma().row(y), from.luma().row(y) + kSize.width, to.luma().row(y),
                       frame.plane(0).row(y),
                       [&](int a, int b) { return std::uint8_t(std::lerp(a, b, progress)); });
      }
      const Scene scene = harness.analyse(toBuffer(frame));
      cuts += scene.cut;
      EXPECT_EQ(scene.gradual, scene.cut);
      EXPECT_THAT(scene.objects, SizeIs(cuts > 0 ? 0 : 1));
    }
    EXPECT_EQ(cuts, 1) << upstream;
  }
}

TEST(SpotTrack, FindsWalkersForSpotter) {
  const Clip clip = readClip(samplePath("vtest.avi"), {.frames = 25, .first = 180});
  for (const auto& [targetClass, label] : {std::pair{"people", "person"}, {"motion", "motion"}}) {
    Harness harness("spotter latency=0 find=" + std::string(targetClass),
                    videoCaps(clip.frames[0].size(), "I420", 10));
    Scene scene;
    for (const OwnedFrame& frame : clip.frames) {
      ASSERT_EQ(harness.push(toBuffer(frame)), GST_FLOW_OK);
      const BufferPtr output(gst_harness_pull(harness.get()));  // Waits for the bin's queue.
      scene = readScene(output.get()).value_or(Scene{});
    }
    // Seven people are in view.
    const std::vector<Object> shown = confirmedIn(scene);
    EXPECT_THAT(shown, SizeIs(AllOf(Ge(4U), Le(9U)))) << targetClass;
    EXPECT_THAT(shown, Each(testing::Field(&Object::label, label)));
  }
}

// https://github.com/open-edge-platform/dlstreamer/issues/78
TEST(SpotTrack, FollowsForeignRegionsAndLeavesThemIntact) {
  Harness harness("spottrack", caps());
  for (int frame = 0; frame < 5; ++frame) {
    BufferPtr input = panned(2 * frame);
    gst_video_region_of_interest_meta_add_param(
        gst_buffer_add_video_region_of_interest_meta(input.get(), "fruit", 150 - 2 * frame, 60, 80,
                                                     80),
        gst_structure_new("taste", "sour", G_TYPE_BOOLEAN, TRUE, nullptr));
    ASSERT_EQ(harness.push(std::move(input)), GST_FLOW_OK);
    const BufferPtr output = harness.pull();

    GstVideoRegionOfInterestMeta* theirs =
        gst_buffer_get_video_region_of_interest_meta_id(output.get(), 0);
    ASSERT_TRUE(theirs);
    EXPECT_EQ(theirs->x, 150U - 2 * frame);
    EXPECT_TRUE(gst_video_region_of_interest_meta_get_param(theirs, "taste"));
    const Scene scene = readScene(output.get()).value_or(Scene{});
    ASSERT_THAT(scene.objects, SizeIs(1));
    EXPECT_EQ(scene.objects[0].label, "fruit");
  }
  EXPECT_THAT(changes(harness), ElementsAre("1 tentative", "1 confirmed"));
}

TEST(SpotTrack, DoesNotTakeAnObjectInTwiceAfterAConverter) {
  Harness harness("videoconvert ! video/x-raw,format=I420 ! spottrack ! spottrack", caps());
  Scene found;
  found.size = kSize;
  found.objects = {{.box = {150, 60, 80, 80}, .label = "face"}};
  for (int frame = 0; frame < 3; ++frame) {
    const Scene scene = harness.analyse(panned(), found);
    ASSERT_THAT(scene.objects, SizeIs(1));
    EXPECT_EQ(scene.objects[0].id, TrackId{1});
  }
}

TEST(SpotTrack, PassesOnTenThousandRegionsWithOneWarning) {
  Harness harness("spottrack model=color particles=10", caps());
  for (int frame = 0; frame < 2; ++frame) {
    BufferPtr input = panned();
    for (int i = 0; i < 10'000; ++i)
      gst_buffer_add_video_region_of_interest_meta(input.get(), "dot", i % 100 * 3, i / 100 * 2, 2,
                                                   2);
    EXPECT_GE(harness.analyse(std::move(input)).objects.size(), 10'000U);
  }
  EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("more than 500 targets")));
}

TEST(SpotTrack, StaysFiniteOnTinyAndBlankFrames) {
  for (const Size size : {Size{1, 1}, Size{2, 3}, Size{64, 1}, Size{64, 64}}) {
    const std::string blank = videoCaps(size);
    Harness harness("spottrack box=0,0,30,30", blank);
    for (int frame = 0; frame < 10; ++frame) {
      const Scene scene = harness.analyse(blankBuffer(blank));
      ASSERT_THAT(scene.objects, SizeIs(1)) << blank;
      EXPECT_TRUE(std::isfinite(scene.objects[0].confidence));
    }
  }
}

TEST(SpotTrack, FollowsStockFacedetect) {
  initGStreamer();
  if (!ObjectPtr<GstElementFactory>(gst_element_factory_find("facedetect")))
    GTEST_SKIP() << "GStreamer's OpenCV plugin is not installed";
  const Clip clip =
      readClip(samplePath("Megamind.avi"), {.frames = 12, .first = 20, .size = {360, 264}});
  Harness harness(
      "videoconvert ! facedetect display=false min-size-width=60 min-size-height=60 ! spottrack",
      videoCaps({360, 264}));
  Scene scene;
  for (const OwnedFrame& frame : clip.frames)
    scene = harness.analyse(toBuffer(frame));
  ASSERT_THAT(confirmedIn(scene), SizeIs(1));
  EXPECT_EQ(confirmedIn(scene)[0].label, "face");
  EXPECT_EQ(confirmedIn(scene)[0].id, TrackId{1});
}

}  // namespace
}  // namespace spot::test
