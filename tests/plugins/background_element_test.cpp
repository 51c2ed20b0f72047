// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include <span>

#include "support/harness.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::IsEmpty;
using testing::Not;

/// Grey, with a bright box.
BufferPtr frameWith(Size size, const Box& box) {
  OwnedFrame frame(size);
  for (int y = box.y; y < box.bottom(); ++y)
    std::fill_n(frame.plane(0).row(y) + box.x, box.width, 220);
  return toBuffer(frame);
}

background::Motion motionAfter(Harness& harness, BufferPtr frame) {
  harness.push(std::move(frame));
  return readMotion(harness.pull().get()).value_or(background::Motion{});
}

TEST(SpotBackground, AttachesCountsAndAPixelMaskOnlyIfAsked) {
  constexpr Size kSize{99, 75};
  Harness harness("spotbackground", videoCaps(kSize));
  const background::Motion first = motionAfter(harness, frameWith(kSize, {}));
  const background::Motion second = motionAfter(harness, frameWith(kSize, {90, 70, 9, 5}));
  EXPECT_EQ(first.changedIn(Box::of(kSize)), 0);
  EXPECT_EQ(second.changedIn(Box::of(kSize)), 45);
  EXPECT_EQ(second.sequence, first.sequence + 1);
  EXPECT_TRUE(second.mask.empty());

  harness.set("spotbackground", "pixel-mask", "true");
  EXPECT_EQ(motionAfter(harness, frameWith(kSize, {})).mask.at(98, 74), 255);
  harness.set("spotbackground", "threshold", "200");
  EXPECT_EQ(motionAfter(harness, frameWith(kSize, {0, 0, 9, 9})).changedIn(Box::of(kSize)), 0);

  harness.seek(5s);
  EXPECT_GT(motionAfter(harness, frameWith(kSize, {})).sequence, second.sequence + 3);
}

TEST(SpotBackground, SkipsAVeryLateFrameAndLeavesAGap) {
  constexpr Size kSize{64, 48};
  Harness harness("spotbackground objects=true", videoCaps(kSize));
  gst_harness_set_live(harness.get(), TRUE);
  harness.seek(0s);
  const background::Motion before = motionAfter(harness, frameWith(kSize, {}));

  const auto pushAt = [&](Duration due, Duration now) {
    gst_harness_set_time(harness.get(), now.count());
    BufferPtr frame = frameWith(kSize, {0, 0, 8, 8});
    frame->pts = due.count();
    harness.push(std::move(frame));
    return harness.pull();
  };
  const BufferPtr late = pushAt(40ms, 900ms);
  EXPECT_FALSE(readMotion(late.get()));
  EXPECT_FALSE(coverageOf(readScene(late.get()).value_or(Scene{}), "motion").lag);
  const background::Motion after = readMotion(pushAt(1s, 1s).get()).value_or(background::Motion{});
  EXPECT_EQ(after.sequence, before.sequence + 2);
  EXPECT_EQ(after.changedIn(Box::of(kSize)), 64);
}

TEST(SpotBackground, MarksAFadeAsGradualOnBothMetas) {
  const OwnedFrame shot = readClip(samplePath("vtest.avi"), {.frames = 1}).frames.at(0);
  Harness harness("spotbackground", videoCaps(shot.size()));
  std::vector<int> gradual;
  for (int tenths = 10; tenths >= 0; --tenths) {
    OwnedFrame frame = shot;
    for (int y = 0; y < shot.size().height; ++y) {
      for (std::uint8_t& level : std::span(frame.plane(0).row(y), shot.size().width))
        level = std::uint8_t(16 + (level - 16) * tenths / 10);
    }
    harness.push(toBuffer(frame));
    const BufferPtr buffer = harness.pull();
    const Scene scene = readScene(buffer.get()).value_or(Scene{});
    EXPECT_EQ(readMotion(buffer.get()).value_or(background::Motion{}).gradual, scene.gradual);
    if (scene.cut && scene.gradual)
      gradual.push_back(tenths);
  }
  EXPECT_THAT(gradual, ElementsAre(0));
}

TEST(SpotBackground, MarksCutsOnBothMetas) {
  Pipeline pipeline(decoded(samplePath("Megamind.avi")) + " ! spotbackground ! fakesink name=sink");
  std::vector<int> cuts;
  int frame = 0;
  pipeline.onBuffer("sink", [&](GstBuffer* buffer) {
    const bool cut = readScene(buffer).value_or(Scene{}).cut;
    EXPECT_EQ(readMotion(buffer).value_or(background::Motion{}).cut, cut);
    if (cut)
      cuts.push_back(frame);
    ++frame;
  });
  ASSERT_TRUE(pipeline.run()) << pipeline.error();
  EXPECT_THAT(cuts, ElementsAre(1, 98, 154, 200));
}

TEST(SpotBackground, PutsOutAMaskThatLiesOverTheFrame) {
  constexpr Box kBox{10, 20, 30, 16};
  for (const Size size : {Size{128, 64}, Size{99, 63}}) {
    for (const char* turn : {"rotate-0", "rotate-90"}) {
      Harness harness("spotbackground output=mask objects=true", videoCaps(size));
      gst_harness_push_event(harness.get(), gst_event_new_tag(gst_tag_list_new(
                                                GST_TAG_IMAGE_ORIENTATION, turn, nullptr)));
      motionAfter(harness, frameWith(size, {}));
      harness.push(frameWith(size, kBox));
      const BufferPtr mask = harness.pull();

      const int stride = GST_ROUND_UP_4(size.width);
      std::string expected(size_t(stride) * size.height, '\0');
      for (int y = kBox.y; y < kBox.bottom(); ++y)
        std::fill_n(&expected[y * stride + kBox.x], kBox.width, '\xFF');
      EXPECT_TRUE(textOf(mask.get()) == expected) << size.width << turn;
      EXPECT_EQ(mask->pts, 40 * GST_MSECOND);
      EXPECT_EQ(readScene(mask.get()).value_or(Scene{}).objects.at(0).box, toFloat(kBox));
      g_autoptr(GstCaps) caps = gst_pad_get_current_caps(harness.get()->sinkpad);
      EXPECT_STREQ(gst_structure_get_string(gst_caps_get_structure(caps, 0), "format"), "GRAY8");
    }
  }
}

TEST(SpotBackground, TakesAnyShapeInEveryMode) {
  for (const std::string caps : {"format=GRAY8,width=1,height=1", "format=RGB,width=3,height=700",
                                 "format=v210,width=721,height=9,pixel-aspect-ratio=16/11",
                                 "format=UYVY,width=64,height=48,interlace-mode=interleaved"}) {
    EXPECT_EQ(scenesOf("videotestsrc pattern=snow num-buffers=4 ! video/x-raw," + caps +
                       " ! spotbackground objects=true ! spotbackground mode=foreground "
                       "objects=true output=mask ! videoconvert ! video/x-raw,format=RGB")
                  .size(),
              4)
        << caps;
  }
}

TEST(SpotBackground, SaysWhenMotionStartsAndStops) {
  constexpr Size kSize{160, 120};
  Harness harness("spotbackground stop-delay=400000000", videoCaps(kSize));
  int x = 0;
  for (int frame = 0; frame < 50; ++frame) {
    x += (frame >= 5 && frame < 15) || frame >= 40 ? 4 : 0;
    harness.push(frameWith(kSize, {x, 40, 30, 30}));
  }
  harness.end();
  const auto framesOf = [&](const char* name) {
    std::vector<int> frames;
    for (const GstStructure* message : harness.messages(name)) {
      guint64 time = 0;
      gst_structure_get_uint64(message, "stream-time", &time);
      frames.push_back(int(Duration(time) / 40ms));
    }
    return frames;
  };
  EXPECT_THAT(framesOf("spot-motion-started"), ElementsAre(11, 47));
  EXPECT_THAT(framesOf("spot-motion-stopped"), ElementsAre(25, 49));
}

struct Passage {
  std::vector<float> centers;  ///< Across, of the confirmed objects.
  size_t alarms = 0;
  std::uint32_t changedPixels = 0;
};

/// A box goes from the left of a frame 320 wide to `end`.
Passage passageThrough(const std::string& line, int end, const char* detectorsArea = nullptr) {
  constexpr Size kSize{320, 120};
  Harness harness(line, videoCaps(kSize));
  if (detectorsArea)
    harness.set("spotdetect", "include", detectorsArea);
  harness.analyse(frameWith(kSize, {}));
  Passage passage;
  for (int x = 0; x + 30 <= end; x += 4) {
    harness.push(frameWith(kSize, {x, 40, 30, 30}));
    const BufferPtr buffer(gst_harness_pull(harness.get()));
    for (const Object& object : confirmedIn(readScene(buffer.get()).value_or(Scene{})))
      passage.centers.push_back(object.box.center().x);
    passage.changedPixels +=
        readMotion(buffer.get()).value_or(background::Motion{}).changedIn(Box::of(kSize));
  }
  passage.alarms = harness.messages("spot-motion-started").size();
  return passage;
}

TEST(SpotBackground, GivesNoAlarmOrObjectOutsideItsAreaButStillTheChanges) {
  const std::string element = "spotbackground mode=foreground objects=true ";
  const Passage unlimited = passageThrough(element, 160);
  EXPECT_EQ(unlimited.alarms, 1);
  for (const char* limit : {"include=160,0,160,120", "exclude=0,0,160,120"}) {
    const Passage outside = passageThrough(element + limit, 160);
    EXPECT_EQ(outside.alarms, 0) << limit;
    EXPECT_THAT(outside.centers, IsEmpty()) << limit;
    EXPECT_EQ(outside.changedPixels, unlimited.changedPixels) << limit;

    const Passage entering = passageThrough(element + limit, 320);
    EXPECT_EQ(entering.alarms, 1) << limit;
    EXPECT_THAT(entering.centers, AllOf(Not(IsEmpty()), Each(Ge(160)))) << limit;
  }
}

TEST(SpotterArea, HoldsForMotionItsTracksAndItsAlarms) {
  constexpr char kArea[] = "120,0,100,120";
  EXPECT_EQ(passageThrough("spotter find=motion", 120, kArea).alarms, 0);
  const Passage passage = passageThrough("spotter find=motion", 320, kArea);
  EXPECT_EQ(passage.alarms, 1);
  EXPECT_THAT(passage.centers, AllOf(Not(IsEmpty()), Each(AllOf(Ge(120), testing::Lt(220)))));
}

TEST(SpotterArea, ThatIsOutsideTheFrameIsAnError) {
  constexpr Size kSize{320, 180};
  for (const std::string line :
       {"spotbackground include=", "spotdetect include=", "spotter detect::include="}) {
    const auto errorWith = [&](const char* boxes) {
      Pipeline pipeline("videotestsrc num-buffers=2 ! " + videoCaps(kSize) + " ! " + line +
                        quoted(boxes) + " ! fakesink");
      pipeline.run();
      return pipeline.error();
    };
    EXPECT_THAT(errorWith("320,0,50,50;0,180,50,50"),
                testing::HasSubstr("include is outside the 320x180 frame"))
        << line;
    EXPECT_EQ(errorWith("320,0,50,50;300,0,50,50"), "") << line;
  }
}

TEST(SpotterArea, KeepsItsPlaceInThePictureAtANewSize) {
  Harness harness("spotter", videoCaps({320, 180}));
  harness.set("spotdetect", "include", "160,0,160,180");
  const auto centersAt = [&](int scale) {
    const Size size{320 * scale, 180 * scale};
    const auto face = [&](float x) { return rescaled({x, 60, 50, 50}, {320, 180}, size); };
    harness.setCaps(videoCaps(size));
    Scene scene;
    for (int frame = 0; frame < 15; ++frame) {
      harness.push(toBuffer(staged(size, {face(80), face(220)})));
      scene = readScene(BufferPtr(gst_harness_pull(harness.get())).get()).value_or(Scene{});
    }
    std::vector<float> centers;
    for (const Object& object : confirmedIn(scene))
      centers.push_back(object.box.center().x / float(scale));
    return centers;
  };
  const auto onlyTheRightFace = ElementsAre(testing::FloatNear(245, 10));
  EXPECT_THAT(centersAt(1), onlyTheRightFace);
  EXPECT_THAT(centersAt(2), onlyTheRightFace);
  harness.set("spotdetect", "min-size", "60");
  EXPECT_THAT(centersAt(2), onlyTheRightFace);
}

TEST(SpotterArea, LeavesTheBackgroundAValueOfItsOwn) {
  initGStreamer();
  const ObjectPtr<GstElement> bin(
      GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("spotter", nullptr))));
  const auto afterSetting = [&](const char* property, const char* value) {
    g_autofree char* text = nullptr;
    gst_child_proxy_set(GST_CHILD_PROXY(bin.get()), property, value, nullptr);
    gst_child_proxy_get(GST_CHILD_PROXY(bin.get()), "background::exclude", &text, nullptr);
    return std::string(text);
  };
  EXPECT_EQ(afterSetting("detect::exclude", "1,1,1,1"), "1,1,1,1");
  EXPECT_EQ(afterSetting("detect::exclude", "no box"), "1,1,1,1");
  EXPECT_EQ(afterSetting("detect::exclude", "2,2,2,2"), "2,2,2,2");
  EXPECT_EQ(afterSetting("background::exclude", "3,3,3,3"), "3,3,3,3");
  EXPECT_EQ(afterSetting("detect::exclude", "4,4,4,4"), "3,3,3,3");
}

TEST(SpotterArea, ExcludedForAlarmsIsStillSearchedAndRedacted) {
  constexpr Size kSize{320, 180};
  const auto framesOf = [&](const char* exclude) {
    Harness harness("spotter ! spoteffect", videoCaps(kSize));
    harness.set("spotbackground", "exclude", exclude);
    constexpr int kFrames = 20;
    for (int i = 0; i < kFrames; ++i)
      harness.push(
          toBuffer(i < 5 ? OwnedFrame(kSize) : staged(kSize, {{40.F + 3 * i, 60, 50, 50}})));
    harness.end();
    std::vector<std::string> frames;
    frames.reserve(kFrames);
    for (int i = 0; i < kFrames; ++i)
      frames.push_back(textOf(BufferPtr(gst_harness_pull(harness.get())).get()));
    EXPECT_FALSE(frames.back() == textOf(toBuffer(staged(kSize, {{97, 60, 50, 50}})).get()));
    return frames;
  };
  EXPECT_TRUE(framesOf("0,0,320,180") == framesOf(""));
}

TEST(SpotBackground, BoxesTheWalkersOfRealFootage) {
  const std::vector<Scene> scenes =
      scenesOf(decoded(samplePath("vtest.avi")) +
               " ! identity eos-after=200 ! spotbackground mode=foreground objects=true");
  ASSERT_GE(scenes.size(), 190);
  int objects = 0;
  int upright = 0;
  for (const Scene& scene : std::vector(scenes.begin() + 20, scenes.begin() + 190)) {
    EXPECT_THAT(scene.objects.size(), testing::AllOf(testing::Ge(2), testing::Le(10)));
    for (const auto& object : scene.objects) {
      ++objects;
      upright += object.box.height > 1.4 * object.box.width && object.box.height < 150;
    }
  }
  EXPECT_GT(upright, 0.9 * objects);
}

}  // namespace
}  // namespace spot::test
