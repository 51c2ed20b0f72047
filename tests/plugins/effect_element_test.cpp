// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include "plugins/made_up_objects.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// Five frames are held. On blank frames, what is painted is what is hidden.
const std::string kFill =
    "spoteffect effect=fill color=0xFFFFFF hold=200000000 margin=0.25 shape=box";
const Object kFace = faceAt({100, 80, 40, 40});
const Box kHidden{90, 70, 60, 60};
const Box kAll = Box::of(kCanvas);

void push(Harness& harness, int frames, const std::optional<Scene>& scene) {
  for (int frame = 0; frame < frames; ++frame)
    ASSERT_EQ(harness.push(blankBuffer(kGrayCanvas), scene), GST_FLOW_OK) << harness.error();
}

std::vector<Box> hiddenSoFar(Harness& harness) {
  std::vector<Box> boxes;
  while (const BufferPtr buffer = harness.pull())
    boxes.push_back(painted(buffer));
  return boxes;
}

Scene cutTo(Scene scene) {
  scene.cut = true;
  return scene;
}

TEST(SpotEffect, CoversAFaceFromBeforeItWasFound) {
  Harness harness(kFill, kGrayCanvas);
  push(harness, 7, sceneWith({}));
  Scene found = sceneWith({kFace});
  found.coverage.labels[0].period = 200ms;
  push(harness, 1, found);
  harness.end();
  EXPECT_THAT(hiddenSoFar(harness),
              ElementsAre(Box{}, Box{}, kHidden, kHidden, kHidden, kHidden, kHidden, kHidden));
}

TEST(SpotEffect, CoverStopsAtACut) {
  Harness harness(kFill, kGrayCanvas);
  push(harness, 2, sceneWith({}));
  push(harness, 1, cutTo(sceneWith({kFace})));
  harness.end();
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(Box{}, Box{}, kHidden));
}

TEST(SpotEffect, DeclaresWhatItHolds) {
  Harness harness(kFill, kGrayCanvas);
  gst_harness_set_live(harness.get(), TRUE);
  push(harness, 6, sceneWith({}));
  EXPECT_THAT(hiddenSoFar(harness), SizeIs(1));
  EXPECT_EQ(Duration(gst_harness_query_latency(harness.get())), 200ms);
  harness.set("spoteffect", "effect", "light");
  EXPECT_EQ(gst_harness_query_latency(harness.get()), 0);
}

TEST(SpotEffect, HeldFramesStayHiddenWhenTheEffectBecomesLight) {
  Harness harness(kFill, kGrayCanvas);
  push(harness, 2, sceneWith({kFace}));
  harness.set("spoteffect", "effect", "light");
  push(harness, 1, sceneWith({}));
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(kHidden, kHidden, Box{}));
}

TEST(SpotEffect, DrainsOnNewCapsAndGapsAndForgetsOnASeek) {
  Harness harness(kFill, kGrayCanvas);
  push(harness, 2, sceneWith({kFace}));
  harness.setCaps(videoCaps(kCanvas, "GRAY8", 50));
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(kHidden, kHidden));
  push(harness, 1, sceneWith({kFace}));
  gst_harness_push_event(harness.get(), gst_event_new_gap(GST_SECOND, GST_SECOND));
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(kHidden));
  push(harness, 2, sceneWith({kFace}));
  harness.seek(10s);
  push(harness, 1, sceneWith({}));
  harness.end();
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(Box{}));
}

TEST(SpotEffect, SparesIdsAsToldWhilePlaying) {
  Harness harness(kFill + " spare-ids=2", kGrayCanvas);
  const Scene scene = sceneWith({kFace, faceAt({200, 80, 40, 40}, 2)});
  push(harness, 6, scene);
  harness.set("spoteffect", "spare-ids", "1");
  push(harness, 1, scene);
  EXPECT_THAT(hiddenSoFar(harness), ElementsAre(kHidden, Box{190, 70, 60, 60}));
}

TEST(SpotEffect, WarnsOfALabelThatMatchesNothing) {
  Harness harness(kFill + " labels=faces", kGrayCanvas);
  push(harness, 3, sceneWith({kFace}));
  EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("labelled \"face\"")));
}

/// No meta, one for a frame of another size, one never searched, and one whose search has stalled.
std::vector<std::optional<Scene>> unsearchedScenes() {
  Scene otherSize = sceneWith({kFace});
  otherSize.size = {640, 480};
  return {std::nullopt, otherSize, sceneWith({kFace}, std::nullopt), sceneWith({kFace}, 10s)};
}

TEST(SpotEffect, FromAFileAnUnsearchedFrameIsAnError) {
  for (const std::optional<Scene>& scene : unsearchedScenes()) {
    for (const int frames : {1, 8}) {
      Harness harness(kFill, kGrayCanvas);
      for (int frame = 0;
           frame < frames && harness.push(blankBuffer(kGrayCanvas), scene) == GST_FLOW_OK;)
        ++frame;
      harness.end();
      EXPECT_THAT(harness.error(), HasSubstr("spotter"));
      EXPECT_THAT(hiddenSoFar(harness), IsEmpty());
    }
  }
}

TEST(SpotEffect, LiveAnUnsearchedFrameIsHiddenWholeAndTheStreamGoesOn) {
  for (const std::optional<Scene>& scene : unsearchedScenes()) {
    Harness harness(kFill, kGrayCanvas);
    gst_harness_set_live(harness.get(), TRUE);
    push(harness, 8, scene);
    EXPECT_THAT(hiddenSoFar(harness), ElementsAre(kAll, kAll, kAll));
    push(harness, 6, sceneWith({kFace}));
    EXPECT_EQ(hiddenSoFar(harness).back(), kHidden);
    EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("Hiding the whole picture")));
    EXPECT_EQ(harness.error(), "");
  }
}

TEST(SpotEffect, TheEndOfAShotThatNoDetectorFinishesIsHiddenWhole) {
  for (const bool live : {true, false}) {
    Harness harness(kFill, kGrayCanvas);
    gst_harness_set_live(harness.get(), live);
    push(harness, 3, sceneWith({}, 80ms));
    push(harness, 1, cutTo(sceneWith({})));
    push(harness, 1, sceneWith({}, 40ms));
    harness.end();
    EXPECT_THAT(hiddenSoFar(harness), ElementsAre(Box{}, kAll, kAll, Box{}, kAll));
    EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("broke off")));
  }
}

TEST(SpotEffect, DoesNotStarveABoundedPoolAtAnUnknownRate) {
  Harness harness(kFill, videoCaps(kCanvas, "GRAY8", 0));
  const ObjectPtr<GstBufferPool> pool(gst_buffer_pool_new());
  GstStructure* config = gst_buffer_pool_get_config(pool.get());
  gst_buffer_pool_config_set_params(config, nullptr, kCanvas.width * kCanvas.height, 0, 7);
  ASSERT_TRUE(gst_buffer_pool_set_config(pool.get(), config) &&
              gst_buffer_pool_set_active(pool.get(), TRUE));
  GstBufferPoolAcquireParams now{};
  now.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT;
  for (int frame = 0; frame < 30; ++frame) {
    GstBuffer* buffer = nullptr;
    ASSERT_EQ(gst_buffer_pool_acquire_buffer(pool.get(), &buffer, &now), GST_FLOW_OK);
    buffer->duration = 10 * GST_MSECOND;
    buffer->pts = frame * buffer->duration;
    harness.push(BufferPtr(buffer), sceneWith({}));
    harness.pull();
  }
  gst_buffer_pool_set_active(pool.get(), FALSE);
}

TEST(SpotEffect, LightLiftsTheObjectAndDimsTheRest) {
  Harness harness("spoteffect effect=light lift=1", kGrayCanvas);
  const auto lit = [&](const Scene& scene) {
    BufferPtr buffer = blankBuffer(kGrayCanvas);
    gst_buffer_memset(buffer.get(), 0, 100, gst_buffer_get_size(buffer.get()));
    harness.push(std::move(buffer), scene);
    return harness.pull();
  };
  const BufferPtr lifted = lit(sceneWith({kFace}));
  EXPECT_GT(byteAt(lifted.get(), 100 * kCanvas.width + 120), 140);
  EXPECT_EQ(hull(painted(lifted, 100), Box{80, 60, 80, 80}), (Box{80, 60, 80, 80}));

  harness.set("spoteffect", "dim", "0.5");
  const int dimmed = byteAt(lit(sceneWith({kFace})).get(), 0);
  EXPECT_NEAR(dimmed, 54, 4);
  EXPECT_THAT(byteAt(lit(sceneWith({})).get(), 0),
              testing::AllOf(testing::Gt(dimmed), testing::Lt(100)));
  EXPECT_TRUE(painted(lit(cutTo(sceneWith({}))), 100).empty());
}

/// The faces that a full scan finds in each of `frames`.
std::vector<size_t> facesIn(const std::vector<BufferPtr>& frames, Size size) {
  Harness detector("spotdetect", videoCaps(size));
  std::vector<size_t> counts;
  counts.reserve(frames.size());
  for (const BufferPtr& frame : frames)
    counts.push_back(
        detector
            .analyse(BufferPtr(gst_buffer_copy_region(frame.get(), GST_BUFFER_COPY_MEMORY, 0, -1)))
            .objects.size());
  return counts;
}

TEST(SpotEffect, AFaceThatAppearsJustBeforeACutOrTheEndIsHidden) {
  const Size size{360, 264};
  const Clip clip = readClip(samplePath("Megamind.avi"), {.frames = 1, .first = 210, .size = size});
  std::vector<BufferPtr> clear;
  clear.push_back(toBuffer(clip.frames[0]));
  ASSERT_THAT(facesIn(clear, size), ElementsAre(1));

  for (const char* effect : {"blur", "pixelate", "fill"}) {
    // A search that stayed so slow would not find the face in time.
    Harness harness(
        std::string("spotdetect search-period=50000000000 ! spoteffect effect=") + effect,
        videoCaps(size));
    Scene cut;
    cut.size = size;
    cut.cut = true;
    for (int frame = 0; frame < 10; ++frame)
      harness.push(frame % 5 < 3 ? toBuffer(OwnedFrame(size)) : toBuffer(clip.frames[0]),
                   frame == 5 ? std::optional(cut) : std::nullopt);
    harness.end();
    std::vector<BufferPtr> frames;
    while (BufferPtr frame = harness.pull())
      frames.push_back(std::move(frame));
    ASSERT_THAT(frames, SizeIs(10)) << harness.error();
    EXPECT_THAT(facesIn(frames, size), Each(0)) << effect;
    EXPECT_EQ(byteAt(frames.back().get(), 0), clip.frames[0].luma().at(0, 0));
  }
}

}  // namespace
}  // namespace spot::test
