// SPDX-License-Identifier: LGPL-2.1-or-later
// Boxes that were typed for a few frames, from the file to the hidden pixels.
#include <gmock/gmock.h>

#include <numbers>

#include "support/files.h"
#include "support/harness.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;

constexpr Size kSize{480, 360};
constexpr int kFrames = 80;

/// Between keyframes it swings two and a half of its sizes away from the straight line.
BoxF faceIn(int frame) {
  const double swing = std::sin((frame - 10) * std::numbers::pi / 30);
  return toFloat({20 + 5 * frame, 156 + int(std::lround(120 * swing)), 48, 48});
}

class TypedBoxes : public testing::Test {
 protected:
  std::string importing(const std::string& more = "") {
    std::string text = more;
    for (const int frame : {10, 40, 70}) {
      const Box box = rounded(faceIn(frame));
      text += R"({"frame":)" + std::to_string(frame) + R"(,"objects":[{"id":4,"x":)" +
              std::to_string(box.x) + R"(,"y":)" + std::to_string(box.y) +
              R"(,"width":48,"height":48}]})" + "\n";
    }
    return "spotimport location=" + test::quoted(scratch_.write("typed.jsonl", text));
  }

  static BufferPtr frameAt(int frame) { return toBuffer(staged(kSize, {faceIn(frame)}).luma()); }

  /// For each frame, how much of the face `line` fills with black.
  static std::vector<double> hiddenBy(const std::string& line) {
    Harness harness(line, caps());
    for (int frame = 0; frame < kFrames; ++frame)
      EXPECT_EQ(harness.push(frameAt(frame)), GST_FLOW_OK) << harness.error();
    harness.end();
    EXPECT_THAT(harness.warnings(), testing::IsEmpty());
    std::vector<double> shares;
    while (const BufferPtr output = harness.pull()) {
      const std::string pixels = textOf(output.get());
      const Box face = rounded(faceIn(int(shares.size())));
      double black = 0;
      for (int y = face.y; y < face.bottom(); ++y) {
        const auto row = std::string_view(pixels).substr(y * kSize.width + face.x, face.width);
        black += double(std::ranges::count(row, '\0'));
      }
      shares.push_back(black / face.area());
    }
    return shares;
  }

  static std::string caps() { return videoCaps(kSize, "GRAY8"); }

  Scratch scratch_;
};

TEST_F(TypedBoxes, HideAnObjectThatSwervesBetweenThem) {
  const std::vector<double> hidden = hiddenBy(importing() + " ! spoteffect effect=fill hold=0");
  ASSERT_EQ(hidden.size(), kFrames);
  for (int frame = 10; frame <= 70; ++frame)
    EXPECT_EQ(hidden[frame], 1) << frame;
  EXPECT_LT(hidden.front(), 0.5);
  EXPECT_LT(hidden.back(), 0.5);
}

TEST_F(TypedBoxes, AreSparedWithAllThatCoversForThem) {
  EXPECT_THAT(hiddenBy(importing() + " ! spoteffect effect=fill spare-ids=4"),
              testing::AllOf(testing::SizeIs(kFrames), testing::Each(testing::Lt(0.5))));
}

TEST_F(TypedBoxes, ShowOnceUnderTheirIdButNotOnAFrameThatIsSaidToBeEmpty) {
  Harness harness(importing("{\"frame\":25,\"objects\":[]}\n"), caps());
  for (int frame = 0; frame < kFrames; ++frame) {
    const Scene scene = harness.analyse(frameAt(frame));
    if (frame < 10 || frame == 25 || frame > 70) {
      EXPECT_THAT(scene.objects, testing::IsEmpty()) << frame;
      continue;
    }
    const std::vector<Object> shown = confirmedIn(scene);
    ASSERT_EQ(shown.size(), 1U) << frame;
    EXPECT_EQ(shown[0].id, TrackId(4));
    EXPECT_GT(iou(shown[0].box, faceIn(frame)), 0.7) << frame;
  }
}

TEST_F(TypedBoxes, AreFollowedOnVideoThatIsStoredOnItsSide) {
  Harness harness(importing(), caps());
  gst_harness_push_event(harness.get(), gst_event_new_tag(gst_tag_list_new(
                                            GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  Scene scene;
  for (int frame = 0; frame <= 25; ++frame)
    scene = harness.analyse(frameAt(frame));
  EXPECT_GT(iou(scene.objects.at(0).box, faceIn(25)), 0.7);
}

TEST_F(TypedBoxes, CoverTheWholeWayAfterASeekToBetweenThem) {
  Harness harness(importing(), caps());
  harness.analyse(frameAt(0));
  harness.seek(20 * 40ms);
  EXPECT_EQ(harness.analyse(frameAt(20)).objects.at(1).box, hull(faceIn(10), faceIn(40)));
}

}  // namespace
}  // namespace spot::test
