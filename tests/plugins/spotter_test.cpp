// SPDX-License-Identifier: LGPL-2.1-or-later
// The whole bin, on files and through every kind of stream event.
#include <gmock/gmock.h>

#include <thread>

#include "spotter_checks.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;

constexpr size_t kFrames = FaceClip::kFrames;

std::string source(int frames = kFrames) { return FaceClip::get().source(frames); }

TEST(Spotter, FollowsAFaceWithOneId) {
  expectOneTrack(scenesOf(source() + " ! spotter"), 0, kFrames);
}

TEST(Spotter, TheSameOnEveryRunAndAtEveryThreadCount) {
  EXPECT_EQ(scenesOf(source() + " ! spotter n-threads=1"),
            scenesOf(source() + " ! spotter n-threads=2"));
}

// https://github.com/open-edge-platform/dlstreamer/issues/270
TEST(Spotter, QueuesAndATeeBetweenElementsChangeNothing) {
  const auto chain = [](const std::string& between) {
    return scenesOf(source(8) + " ! spotbackground" + between + "spotdetect" + between +
                    "spottrack" + between + "spotdetect cascades=eye");
  };
  EXPECT_EQ(chain(" ! "), chain(" ! tee ! queue ! "));
}

TEST(Spotter, AnalysisPassesOnTheSameUnchangedMemoryAfterATee) {
  struct Pixels {
    explicit Pixels(GstBuffer* buffer)
        : memory(gst_buffer_peek_memory(buffer, 0)), bytes(gst_buffer_get_size(buffer), 0) {
      gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
    }
    bool operator==(const Pixels&) const = default;
    GstMemory* memory;
    std::string bytes;
  };
  for (const std::string format : {"I420", "UYVY", "v210", "BGRx"}) {
    for (const std::string branch :
         {"", " ! tee name=t ! queue ! appsink sync=false wait-on-eos=false t. ! queue"}) {
      std::string line = source(4);
      line += " ! videoconvert ! video/x-raw,format=" + format + " ! identity name=in";
      line += branch + " ! spotbackground ! spotdetect ! spottrack ! fakesink name=sink";
      std::vector<Pixels> before, after;
      Pipeline pipeline(line);
      pipeline.onBuffer("in", [&](GstBuffer* buffer) { before.emplace_back(buffer); });
      pipeline.onBuffer("sink", [&](GstBuffer* buffer) { after.emplace_back(buffer); });
      ASSERT_TRUE(pipeline.run()) << pipeline.error();
      EXPECT_EQ(after.size(), 4U);
      EXPECT_TRUE(before == after) << format << branch;
    }
  }
}

/// GStreamer 1.22's launch-line parser keeps a reference to each child whose property it sets.
void dropParsersReference(GstElement* child) {
  if constexpr (!GST_CHECK_VERSION(1, 23, 0))
    gst_object_unref(child);
}

TEST(Spotter, ChildPropertiesOutrankThePresetAndFindResetsIt) {
  Harness harness("spotter find=motion track::seed=9", videoCaps({32, 32}));
  dropParsersReference(harness.element("spottrack"));
  gboolean objects = FALSE;
  guint64 seed = 0;
  g_object_get(harness.element("spotbackground"), "objects", &objects, nullptr);
  EXPECT_TRUE(objects);
  harness.set("spotter", "find", "faces");
  g_object_get(harness.element("spotbackground"), "objects", &objects, nullptr);
  g_object_get(harness.element("spottrack"), "seed", &seed, nullptr);
  EXPECT_FALSE(objects);
  EXPECT_EQ(seed, 9U);
}

// https://bugzilla.gnome.org/show_bug.cgi?id=730509
TEST(Spotter, EachChangeInTheFacesHasOneMessage) {
  constexpr Size kSize{400, 240};
  constexpr BoxF kLeft{50, 70, 90, 90};
  constexpr BoxF kRight{260, 70, 90, 90};
  Harness harness("spotdetect cascades=frontalface_alt2 ! spottrack", videoCaps(kSize));
  for (const std::vector<BoxF>& faces :
       {std::vector<BoxF>{}, {kLeft}, {kLeft}, {kLeft, kRight}, {}}) {
    const OwnedFrame frame = staged(kSize, faces);
    for (int i = 0; i < 5; ++i)
      harness.analyse(toBuffer(frame));
  }
  harness.end();

  std::vector<std::string> changes;
  for (const GstStructure* message : harness.messages("spot-track")) {
    guint id = 0;
    gst_structure_get_uint(message, "id", &id);
    changes.push_back(std::to_string(id) + " " + gst_structure_get_string(message, "state"));
  }
  EXPECT_THAT(changes, testing::ElementsAre("1 confirmed", "2 confirmed", "1 ended", "2 ended"));
}

// https://bugzilla.gnome.org/show_bug.cgi?id=768666
TEST(Spotter, AnAreaExcludedBeforeCapsHoldsThroughANewSize) {
  constexpr BoxF kExcluded{50, 70, 90, 90};
  constexpr BoxF kAllowed{260, 70, 90, 90};
  Harness harness("spotter detect::exclude=0,0,200,240", videoCaps({400, 240}));
  dropParsersReference(harness.element("spotdetect"));
  for (const Size size : {Size{400, 240}, Size{480, 300}}) {
    harness.setCaps(videoCaps(size));
    Scene scene;
    for (int i = 0; i < 30; ++i)
      scene = harness.analyse(toBuffer(staged(size, {kExcluded, kAllowed})));
    ASSERT_EQ(confirmedIn(scene).size(), 1U);
    EXPECT_GT(iou(faceIn(scene).box, kAllowed), 0.5);
  }
}

class StreamEvents : public testing::Test {
 protected:
  StreamEvents() { recordScenes(pipeline, scenes); }

  void seekToStart(GstSeekFlags flags) {
    ASSERT_TRUE(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, flags, 0));
  }
  void expectTwoPasses() {
    ASSERT_EQ(scenes.size(), 2 * kFrames);
    EXPECT_LT(expectOneTrack(scenes, 0, kFrames), expectOneTrack(scenes, kFrames, 2 * kFrames));
  }

  std::vector<Scene> scenes;
  Pipeline pipeline{source() + " ! spotter ! fakesink name=sink"};
};

TEST_F(StreamEvents, ReplayAfterTheEndStartsNewTracks) {
  ASSERT_TRUE(pipeline.run());
  seekToStart(GST_SEEK_FLAG_FLUSH);
  ASSERT_TRUE(pipeline.run());
  expectTwoPasses();
}

TEST_F(StreamEvents, ASegmentLoopStartsNewTracks) {
  ASSERT_TRUE(pipeline.run());
  scenes.clear();
  seekToStart(GstSeekFlags(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT));
  while (pipeline.receive(GST_CLOCK_TIME_NONE) != GST_MESSAGE_SEGMENT_DONE)
    ASSERT_EQ(pipeline.error(), "");
  seekToStart(GST_SEEK_FLAG_NONE);
  ASSERT_TRUE(pipeline.run());
  expectTwoPasses();
}

TEST_F(StreamEvents, EveryCycleFromNullGivesTheSameResult) {
  std::vector<Scene> first;
  for (int cycle = 0; cycle < 3; ++cycle) {
    ASSERT_TRUE(pipeline.run());
    pipeline.stop();
    if (cycle == 0)
      first = scenes;
    EXPECT_EQ(std::exchange(scenes, {}), first);
  }
}

class PushedFrames : public testing::Test {
 protected:
  /// `stamp` gives the timestamp of each frame; without it they are 40 ms apart.
  void push(int count, const std::function<GstClockTime(int)>& stamp = {}) {
    for (int i = 0; i < count; ++i) {
      BufferPtr buffer = toBuffer(FaceClip::get().frames()[scenes.size() % kFrames]);
      if (stamp) {
        buffer->pts = stamp(i);
        ASSERT_EQ(gst_harness_push(harness.get(), buffer.release()), GST_FLOW_OK);
        scenes.push_back(readScene(BufferPtr(gst_harness_pull(harness.get())).get()).value());
      } else {
        scenes.push_back(harness.analyse(std::move(buffer)));
      }
    }
  }

  std::string caps = videoCaps(FaceClip::kSize);
  Harness harness{"spotter", caps};
  std::vector<Scene> scenes;
};

TEST_F(PushedFrames, AFlushingSeekLeavesNothingStale) {
  push(8);
  harness.seek(10s);
  EXPECT_THAT(harness.analyse(blankBuffer(caps)).objects, testing::IsEmpty());
  push(8);
  EXPECT_LT(expectOneTrack(scenes, 0, 8), expectOneTrack(scenes, 8, 16));
}

TEST_F(PushedFrames, ANewSizeIsFollowed) {
  push(6);
  const Size larger{540, 396};
  harness.setCaps(videoCaps(larger));
  for (const OwnedFrame& frame :
       readClip(samplePath("Megamind.avi"), {.frames = 6, .first = 11, .size = larger}).frames)
    scenes.push_back(harness.analyse(toBuffer(frame)));
  EXPECT_EQ(scenes.back().size, larger);
  expectOneTrack(scenes, 6, 12);
}

TEST_F(PushedFrames, ANewRateOrAShortGapKeepsTheId) {
  push(6);
  harness.setCaps(videoCaps(FaceClip::kSize, "I420", 50));
  push(6);
  gst_harness_push_event(harness.get(), gst_event_new_gap(360 * GST_MSECOND, 200 * GST_MSECOND));
  push(6, [](int i) { return (560 + 20 * i) * GST_MSECOND; });
  expectOneTrack(scenes, 0, 18);
}

TEST_F(PushedFrames, MissingTimestampsKeepTheId) {
  push(20, [](int) { return GST_CLOCK_TIME_NONE; });
  expectOneTrack(scenes, 0, 20);
}

TEST_F(PushedFrames, BackwardTimestampsKeepTheId) {
  push(20, [](int i) { return (i ^ 1) * 40 * GST_MSECOND; });
  expectOneTrack(scenes, 0, 20);
}

TEST_F(PushedFrames, AVariableRateKeepsTheId) {
  harness.setCaps(videoCaps(FaceClip::kSize, "I420", 0));
  push(20, [](int i) { return (i * 120 + i % 3 * 50) * GST_MSECOND; });
  expectOneTrack(scenes, 0, 20);
}

TEST_F(PushedFrames, PropertiesMayChangeFromAnotherThread) {
  push(4);
  {
    const std::jthread setter([this](const std::stop_token& stop) {
      for (int i = 0; i < 2000 && !stop.stop_requested(); ++i) {
        harness.set("spotter", "n-threads", std::to_string(i % 3));
        harness.set("spotter", "latency", std::to_string(100'000'000 + i));
        harness.set("spotbackground", "threshold", std::to_string(15 + i % 3));
        harness.set("spottrack", "particles", std::to_string(300 + i % 7));
        std::this_thread::yield();
      }
    });
    push(16);
  }
  expectOneTrack(scenes, 0, 20);

  harness.set("spotter", "find", "motion");
  harness.seek(0s);
  push(2);
  for (const Object& object : scenes.back().objects)
    EXPECT_EQ(object.label, "motion");
}

}  // namespace
}  // namespace spot::test
