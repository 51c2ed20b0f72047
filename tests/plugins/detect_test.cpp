// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "cascade/cascade.h"
#include "support/cascade_peer.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/stage.h"
#include "support/targets.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size kSize{320, 200};
constexpr BoxF kFace{60, 50, 90, 90};

std::vector<Box> boxesIn(const Scene& scene) {
  std::vector<Box> boxes;
  for (const Object& object : confirmedIn(scene))
    boxes.push_back(rounded(object.box));
  return boxes;
}

std::vector<Box> openCvBoxes(LumaPlane luma, const char* name, double scaleFactor, int minNeighbors,
                             int minSize, int maxSize) {
  std::vector<cv::Rect> found;
  cv::CascadeClassifier(cascade::Cascade::load(name).path())
      .detectMultiScale(toMat(luma), found, scaleFactor, minNeighbors, 0, {minSize, minSize},
                        {maxSize, maxSize});
  std::vector<Box> boxes;
  boxes.reserve(found.size());
  for (const cv::Rect& box : found)
    boxes.push_back({box.x, box.y, box.width, box.height});
  return boxes;
}

guint64 statOf(const Harness& harness, const char* field) {
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(harness.element("spotdetect"), "stats", &stats, nullptr);
  guint64 value = 0;
  EXPECT_TRUE(gst_structure_get_uint64(stats, field, &value));
  return value;
}

std::string errorOf(const std::string& properties) {
  Pipeline pipeline("videotestsrc num-buffers=1 ! spotdetect " + properties + " ! fakesink");
  EXPECT_FALSE(pipeline.run());
  return pipeline.error();
}

// https://github.com/opencv/opencv/issues/4823
TEST(Detect, GivesOpenCvsBoxesOnEveryInstructionSet) {
  const Clip clip = readClip(samplePath("Megamind.avi"), {.frames = 3, .first = 1, .every = 110});
  size_t boxes = 0;
  for (const OwnedFrame& frame : clip.frames) {
    const auto expected = openCvBoxes(frame.luma(), "frontalface_default", 1.25, 3, 30, 0);
    boxes += expected.size();
    forEachTarget([&] {
      Harness harness("spotdetect", videoCaps(frame.size(), "GRAY8"));
      EXPECT_THAT(boxesIn(harness.analyse(toBuffer(frame.luma()))),
                  testing::UnorderedElementsAreArray(expected));
    });
  }
  EXPECT_GE(boxes, 2);
}

TEST(Detect, GivesOpenCvsBoxesWithOtherSettings) {
  const OwnedFrame frame = staged(kSize, {kFace, {220, 60, 45, 45}});
  for (const int neighbors : {0, 1}) {
    Harness harness(
        "spotdetect cascades=lbpcascade_frontalface scale-factor=1.1 min-size=0 max-size=95 "
        "min-neighbors=" +
            std::to_string(neighbors),
        videoCaps(kSize));
    const auto expected =
        openCvBoxes(frame.luma(), "lbpcascade_frontalface", 1.1, neighbors, 0, 95);
    ASSERT_FALSE(expected.empty());
    EXPECT_THAT(boxesIn(harness.analyse(toBuffer(frame))),
                testing::UnorderedElementsAreArray(expected));
  }
}

TEST(Detect, NamesWhatIsWrongOnTheBus) {
  const Scratch scratch;
  const std::string whole = readFile(cascade::Cascade::load("lbpcascade_frontalface").path());
  for (const std::string& path :
       {scratch.path("missing.xml"), scratch.write("empty.xml", ""),
        scratch.write("cut short.xml", whole.substr(0, 5000)), scratch.folder()})
    EXPECT_THAT(errorOf("cascades=" + quoted("eye," + path)), HasSubstr(path));
  EXPECT_THAT(errorOf("min-size=80 max-size=40"), HasSubstr("max-size"));
  EXPECT_THAT(errorOf("exclude=1,2,3"), HasSubstr("exclude"));
}

TEST(Detect, SwapsCascadesWhilePlaying) {
  const OwnedFrame frame = staged(kSize, {kFace});
  Harness harness("spotbackground ! spotdetect cascades=first=frontalface_alt2", videoCaps(kSize));
  EXPECT_THAT(harness.analyse(toBuffer(frame)).objects,
              ElementsAre(Field(&Object::label, "first")));
  harness.set("spotdetect", "cascades", "second=frontalface_default");
  EXPECT_THAT(harness.analyse(toBuffer(frame)).objects,
              ElementsAre(Field(&Object::label, "second")));
  harness.set("spotdetect", "exclude", "0,0,200,200");
  EXPECT_THAT(harness.analyse(toBuffer(frame)).objects, IsEmpty());
  harness.set("spotdetect", "cascades", "no-such-cascade");
  EXPECT_EQ(harness.push(toBuffer(frame)), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), HasSubstr("no-such-cascade"));
}

TEST(Detect, SurvivesSwapsFromAnotherThread) {
  const OwnedFrame frame = staged(kSize, {kFace});
  Harness harness("spotdetect cascades=frontalface_alt2", videoCaps(kSize));
  std::atomic<int> frames = 0;
  const std::jthread swapper(
      [&, detect = harness.element("spotdetect")](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          g_object_set(detect, "cascades", frames % 2 ? "frontalface_alt2" : "frontalface_alt",
                       nullptr);
          std::this_thread::yield();
        }
      });
  for (; frames < 8; ++frames)
    EXPECT_EQ(harness.analyse(toBuffer(frame)).objects.size(), 1);
}

TEST(Detect, KeepsWhatIsAlreadyOnTheFrame) {
  Scene upstream;
  upstream.size = kSize;
  upstream.objects = {{.box = {1, 2, 3, 4}, .label = "motion"}};
  Harness harness("spotdetect ! spotdetect cascades=eye:in=face", videoCaps(kSize));
  const auto eye = AllOf(Field(&Object::label, "eye"), Field(&Object::parent, 1));
  const Scene scene = harness.analyse(toBuffer(staged(kSize, {kFace})), upstream);
  ASSERT_GE(scene.objects.size(), 4);
  EXPECT_THAT(std::vector(scene.objects.begin(), scene.objects.begin() + 4),
              ElementsAre(upstream.objects[0], Field(&Object::label, "face"), eye, eye));
  EXPECT_EQ(coverageOf(scene).lag, 0s);
}

TEST(Detect, WithNoCascadeClaimsNoSearch) {
  Harness harness("spotdetect cascades=\"\"", videoCaps(kSize));
  harness.push(toBuffer(staged(kSize, {kFace})));
  EXPECT_FALSE(readScene(harness.pull().get()));
}

TEST(Detect, CountsWindowsAndSearchesAllAgainAfterASeek) {
  const OwnedFrame frame = staged(kSize, {kFace});
  Harness harness("spotbackground ! spotdetect search-period=400000000", videoCaps(kSize));
  const Scene first = harness.analyse(toBuffer(frame));
  const guint64 all = statOf(harness, "windows-possible");
  EXPECT_EQ(statOf(harness, "windows-evaluated"), all);

  EXPECT_EQ(harness.analyse(toBuffer(frame)).objects, first.objects);
  const guint64 twoFrames = statOf(harness, "windows-evaluated");
  EXPECT_LT(twoFrames, all + all / 5);

  harness.seek(10s);
  EXPECT_EQ(coverageOf(harness.analyse(toBuffer(frame))).lag, 0s);
  EXPECT_EQ(statOf(harness, "windows-evaluated"), twoFrames + all);
  EXPECT_EQ(statOf(harness, "frames"), 3);
  EXPECT_GT(statOf(harness, "time"), 0);
}

TEST(Detect, IsRightWhenFramesAreDroppedOrScaledAfterTheBackground) {
  const std::string source =
      decoded(samplePath("Megamind.avi")) +
      " ! identity eos-after=25 ! videoscale ! video/x-raw,width=360,height=264 ! ";
  const std::string withBackground = source + "spotbackground ! ";
  for (const std::string between : {"videorate drop-only=true ! video/x-raw,framerate=5/1",
                                    "videoscale ! video/x-raw,width=300,height=220"}) {
    const std::string rest = between + " ! spotdetect";
    const auto alone = scenesOf(source + rest);
    const auto segmented = scenesOf(withBackground + rest);
    ASSERT_GE(std::min(alone.size(), segmented.size()), 5);
    EXPECT_FALSE(alone[4].objects.empty());
    for (size_t i = 0; i < 5; ++i)
      EXPECT_EQ(boxesIn(segmented[i]), boxesIn(alone[i])) << between << ", frame " << i;
  }
}

// https://github.com/opencv/opencv/issues/4287
TEST(Detect, EightInstancesShareAFile) {
  const OwnedFrame frame = staged(kSize, {kFace});
  initGStreamer();
  std::array<Scene, 8> scenes;
  {
    std::vector<std::jthread> threads;
    threads.reserve(scenes.size());
    for (Scene& scene : scenes)
      threads.emplace_back(
          [&] { scene = Harness("spotdetect", videoCaps(kSize)).analyse(toBuffer(frame)); });
  }
  EXPECT_EQ(scenes[0].objects.size(), 1);
  EXPECT_THAT(scenes, testing::Each(scenes[0]));
}

}  // namespace
}  // namespace spot::test
