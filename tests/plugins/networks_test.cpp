// SPDX-License-Identifier: LGPL-2.1-or-later
// The real models through the elements, where they are present, and what happens where they are
// not.
#include <gmock/gmock.h>

#include <set>

#include "network_detector/network.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/models.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr Size kSize{640, 360};
constexpr BoxF kFace{300, 120, 90, 90};

MATCHER_P(IsAt, box, "") { return iou(arg.box, box) > 0.4; }

class RealModels : public testing::Test {
 protected:
  void SetUp() override {
    if (!network_detector::modelsPresent("face,person"))
      GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  }
};

TEST_F(RealModels, FindAFaceOfEverySize) {
  for (const float side : {36.F, 60.F, 120.F, 220.F, 340.F}) {
    const BoxF face = boxAround({320, 180}, side, side);
    Harness harness("spotdetect networks=face min-size=16", videoCaps(kSize));
    EXPECT_THAT(confirmedIn(harness.analyse(toBuffer(staged(kSize, {face})))),
                ElementsAre(IsAt(face)))
        << side;
  }
}

TEST_F(RealModels, ConfirmANewFaceWithinFourTenthsOfASecond) {
  for (int phase = 1; phase <= 9; ++phase) {
    // The face is small, since a large one would be a cut.
    constexpr BoxF kSmall{300, 120, 40, 40};
    Harness harness("spotter detector=network", videoCaps(kSize));
    for (int frame = 0; frame < phase; ++frame)
      harness.analyse(toBuffer(OwnedFrame(kSize)));
    Scene scene;
    for (int frame = 0; frame < 10; ++frame)
      scene = harness.analyse(toBuffer(staged(kSize, {kSmall})));
    EXPECT_THAT(confirmedIn(scene), ElementsAre(IsAt(kSmall))) << phase;
  }
}

TEST_F(RealModels, LandmarksLieOnTheFaceAfterATrackerAndAScaler) {
  Harness harness("spotdetect networks=face ! spottrack ! videoscale ! capsfilter caps=" +
                      videoCaps({320, 180}),
                  videoCaps(kSize));
  const Object face = harness.analyse(toBuffer(staged(kSize, {kFace}))).objects.at(0);
  const auto [leftEye, rightEye, nose, leftCorner, rightCorner] =
      face.landmarks.value_or(Landmarks{});
  for (const PointF point : {leftEye, rightEye, nose, leftCorner, rightCorner})
    EXPECT_TRUE(rescaled(kFace, kSize, {320, 180}).contains(point));
  EXPECT_LT(leftEye.x, rightEye.x);
  EXPECT_LT(leftEye.y, nose.y);
  EXPECT_LT(nose.y, leftCorner.y);
}

TEST_F(RealModels, TheDefaultCascadeRunsBesideThemOnlyIfItIsNamed) {
  const auto objectsWith = [](const std::string& properties) {
    return Harness("spotdetect networks=dog " + properties, videoCaps(kSize))
        .analyse(toBuffer(staged(kSize, {kFace})))
        .objects;
  };
  EXPECT_THAT(objectsWith(""), IsEmpty());
  EXPECT_THAT(objectsWith("cascades=frontalface_default"), ElementsAre(IsAt(kFace)));
}

TEST_F(RealModels, ACascadeNamedThroughTheBinReplacesThem) {
  Harness harness("spotter", videoCaps(kSize));
  harness.set("spotdetect", "min-size", "100");
  harness.set("spotdetect", "cascades", "head=frontalface_alt2");
  EXPECT_THAT(harness.analyse(toBuffer(staged(kSize, {kFace}))).objects,
              testing::AllOf(testing::Not(IsEmpty()), Each(Field(&Object::label, "head"))));
  gint minSize = 0;
  g_object_get(harness.element("spotdetect"), "min-size", &minSize, nullptr);
  EXPECT_EQ(minSize, 100);
  EXPECT_THAT(harness.warnings(), IsEmpty());
}

TEST_F(RealModels, AFaceHasItsPersonAsParent) {
  const Clip still = readClip(samplePath("messi5.jpg"));
  Harness harness("spotter find=faces+people", videoCaps(still.frames[0].size()));
  Scene scene;
  for (int frame = 0; frame < 12; ++frame)
    scene = harness.analyse(toBuffer(still.frames[0]));
  const auto face = std::ranges::find_if(scene.objects, [](const Object& object) {
    return object.box.contains({245, 110}) && object.label == "face";
  });
  ASSERT_NE(face, scene.objects.end());
  ASSERT_GE(face->parent, 0);
  EXPECT_EQ(scene.objects[face->parent].label, "person");
  EXPECT_GT(scene.objects[face->parent].box.height, 200);
}

TEST_F(RealModels, PeopleWhoStandStillKeepTheirIds) {
  const Clip clip = readClip(samplePath("vtest.avi"), {.frames = 1, .first = 200});
  Harness harness("spotter find=people", videoCaps(clip.frames[0].size(), "I420", 5));
  std::set<TrackId> first;
  for (int frame = 0; frame < 300; ++frame) {
    std::set<TrackId> ids;
    for (const Object& person : confirmedIn(harness.analyse(toBuffer(clip.frames[0]))))
      ids.insert(person.id);
    if (frame == 2)
      first = ids;
    ASSERT_TRUE(std::ranges::includes(ids, first)) << frame;
  }
  EXPECT_THAT(first, SizeIs(testing::Ge(5U)));
}

TEST_F(RealModels, GiveTheSameAtEveryThreadCount) {
  const Clip clip = readClip(samplePath("vtest.avi"), {.frames = 8});
  const std::string caps = videoCaps(clip.frames[0].size());
  Harness one("spotter find=faces+people+vehicles n-threads=1", caps);
  Harness two("spotter find=faces+people+vehicles n-threads=2", caps);
  for (const OwnedFrame& frame : clip.frames) {
    const Scene scene = one.analyse(toBuffer(frame));
    EXPECT_FALSE(scene.objects.empty());
    ASSERT_EQ(scene, two.analyse(toBuffer(frame)));
  }
}

std::string errorOf(const std::string& element) {
  Pipeline pipeline("videotestsrc num-buffers=2 ! " + element + " ! fakesink");
  pipeline.run();
  return pipeline.error();
}

TEST(NoModels, AutoWarnsOnceAndTheOthersAreErrors) {
  const ModelPath nowhere("");
  if (network_detector::modelsPresent("face") || network_detector::modelsPresent("person"))
    GTEST_SKIP() << "The build has models of its own";
  Pipeline pipeline("videotestsrc num-buffers=2 ! spotter ! fakesink");
  EXPECT_TRUE(pipeline.run());
  EXPECT_THAT(pipeline.warnings(), ElementsAre(HasSubstr("tools/fetch-models")));
  EXPECT_EQ(errorOf("spotter detector=cascade"), "");
  EXPECT_THAT((std::array{errorOf("spotter detector=network"), errorOf("spotter find=vehicles")}),
              Each(HasSubstr("tools/fetch-models")));
}

TEST(NoModels, ADamagedModelIsAnErrorEvenForAuto) {
  const Scratch scratch;
  const std::string file = scratch.write("yunet_n_320_320.onnx", "Not Found");
  const ModelPath path(scratch.folder());
  EXPECT_THAT(errorOf("spotter"), HasSubstr(file));
}

TEST(NoModels, NoCascadeFindsVehicles) {
  EXPECT_THAT(errorOf("spotter find=vehicles detector=cascade"), HasSubstr("detector=network"));
}

}  // namespace
}  // namespace spot::test
