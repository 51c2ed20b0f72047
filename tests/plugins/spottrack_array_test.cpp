// SPDX-License-Identifier: LGPL-2.1-or-later
// spottrack engine=linear-array.
#include <gmock/gmock.h>

#include "support/harness.h"

namespace spot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::SizeIs;

constexpr Size kSize = {320, 240};
constexpr const char* kArray = "spottrack engine=linear-array ";

/// A real picture, panned so that it moves left by `shift` pixels, an even number.
BufferPtr panned(int shift = 0) {
  static const Clip still = readClip(samplePath("smarties.png"));
  OwnedFrame frame(kSize);
  for (int index = 0; index < 3; ++index) {
    const Plane<std::uint8_t> to = frame.plane(index);
    const LumaPlane from = still.frames.at(0).plane(index);
    const int scale = index == 0 ? 1 : 2;
    for (int y = 0; y < to.height; ++y)
      std::copy_n(from.row(100 / scale + y) + shift / scale, to.width, to.row(y));
  }
  return toBuffer(frame);
}

/// One of the sweets in panned(shift).
BoxF sweet(int shift = 0) { return toFloat({186 - shift, 176, 62, 62}); }
constexpr const char* kSweet = "box=186,176,62,62 ";

/// A field of the stats, or -1 if there is none.
double stat(const Harness& harness, const char* field) {
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(harness.element("spottrack"), "stats", &stats, nullptr);
  const GValue* value = gst_structure_get_value(stats, field);
  GValue number{};
  g_value_init(&number, G_TYPE_DOUBLE);
  return value && g_value_transform(value, &number) ? g_value_get_double(&number) : -1;
}

std::vector<BoxF> follow(const std::string& properties) {
  Harness harness(kArray + properties, videoCaps(kSize));
  std::vector<BoxF> boxes;
  for (int frame = 0; frame < 12; ++frame) {
    for (const Object& object : confirmedIn(harness.analyse(panned(6 * frame))))
      boxes.push_back(object.box);
  }
  return boxes;
}

TEST(SpotTrackArray, FollowsWithBothModels) {
  for (const std::string model : {"model=color", "model=hog"}) {
    const std::vector<BoxF> boxes = follow(kSweet + model);
    ASSERT_THAT(boxes, SizeIs(12));
    for (int frame = 0; frame < 12; ++frame)
      EXPECT_GT(iou(boxes[frame], sweet(6 * frame)), 0.7) << model << ", frame " << frame;
  }
}

TEST(SpotTrackArray, AutoIsColorAndOnlyTheSeedChangesTheBoxes) {
  const std::string two = "box=186,176,62,62;120,100,50,50 ";
  const std::vector<BoxF> boxes = follow(two + "model=color n-threads=1");
  EXPECT_EQ(follow(two + "model=auto n-threads=2"), boxes);
  EXPECT_NE(follow(two + "model=color seed=5"), boxes);
}

TEST(SpotTrackArray, DetectionsStartTracksThatItCarriesOn) {
  Harness harness(kArray, videoCaps(kSize));
  for (int frame = 0; frame < 8; ++frame) {
    Scene scene;
    scene.size = kSize;
    if (frame < 3) {
      scene.objects.emplace_back().box = sweet(6 * frame);
      scene.coverage = searchedWhole(kSize);
    }
    const std::vector<Object> objects = confirmedIn(harness.analyse(panned(6 * frame), scene));
    ASSERT_THAT(objects, SizeIs(1)) << frame;
    EXPECT_EQ(objects[0].id, TrackId{1});
    EXPECT_GT(iou(objects[0].box, sweet(6 * frame)), 0.7) << frame;
  }
}

TEST(SpotTrackArray, StatsGiveTheLastFramesCountsAndRate) {
  // Beside its regions, a turn reads four words of state and two of noise for each particle.
  for (const auto& [model, reads] :
       {std::pair{"color", 147'840 + 6 * 320}, {"hog", 92'160 + 6 * 320}}) {
    Harness harness(std::string(kArray) + kSweet + "model=" + model, videoCaps(kSize));
    for (int frame = 0; frame < 3; ++frame)
      harness.analyse(panned());
    EXPECT_EQ(stat(harness, "array-turns"), 1);
    EXPECT_EQ(stat(harness, "array-reads"), reads);
    EXPECT_GT(stat(harness, "array-writes"), 0);
    EXPECT_LE(stat(harness, "array-line-memories"), 64);
    EXPECT_GT(stat(harness, "array-line-intervals"), 240 + reads / 640);
    EXPECT_EQ(stat(harness, "array-frame-intervals"), 1);
    EXPECT_NEAR(stat(harness, "array-busy-time"), stat(harness, "array-instructions") * 12.5, 1);
    EXPECT_EQ(stat(harness, "array-frame-rate"), 30);

    harness.set("spottrack", "box", "186,176,62,62;120,100,50,50");
    for (int frame = 0; frame < 2; ++frame)
      harness.analyse(panned());
    EXPECT_EQ(stat(harness, "array-reads"), 2 * reads);
    EXPECT_EQ(stat(harness, "array-frame-rate"), 15);
  }
}

TEST(SpotTrackArray, StatsCountItsTracksForAsLongAsTheyRun) {
  Harness harness(std::string(kArray) + kSweet, videoCaps(kSize));
  harness.analyse(panned());
  harness.set("spottrack", "engine", "native");
  harness.analyse(panned());
  EXPECT_EQ(stat(harness, "array-turns"), 1);
  harness.set("spottrack", "box", "120,100,50,50");
  harness.analyse(panned());
  EXPECT_EQ(stat(harness, "array-turns"), -1);
}

TEST(SpotTrackArray, RefusesByNameWhatItCannotRun) {
  for (const std::string setting : {"model=adaptive", "model=fused", "particles=1281"}) {
    Pipeline pipeline("videotestsrc num-buffers=1 ! " + (kArray + setting) + " ! fakesink");
    EXPECT_FALSE(pipeline.run());
    EXPECT_THAT(pipeline.error(), AllOf(HasSubstr(setting), HasSubstr("engine=native")));
  }
}

}  // namespace
}  // namespace spot::test
