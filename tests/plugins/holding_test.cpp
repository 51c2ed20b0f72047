// SPDX-License-Identifier: LGPL-2.1-or-later
// Holding frames stalls neither a tee nor a source with few buffers.
#include <gmock/gmock.h>

#include <atomic>

#include "plugins/made_up_objects.h"

namespace spot::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

constexpr int kFrames = 20;  // More than spoteffect holds.
const std::string kHiding =
    " t. ! queue name=late ! spoteffect hold=600000000 ! fakesink name=hidden sync=true";
const std::string kPlain = " t. ! queue name=queue ! fakesink name=plain sync=true";

std::string teeOf(Size size, int frames = kFrames) {
  return canvasSource("pattern=black num-buffers=" + std::to_string(frames), videoCaps(size)) +
         " ! tee name=t";
}

void attachEmptyScenes(Pipeline& pipeline, Size size) {
  attachScenes(pipeline, [size](int) {
    Scene scene = sceneWith({});
    scene.size = size;
    return scene;
  });
}

/// Runs a pipeline that starts with teeOf(size), and expects every frame at both sinks.
void expectBothBranchesToPlay(Pipeline& pipeline, Size size) {
  attachEmptyScenes(pipeline, size);
  std::atomic<int> hidden = 0, plain = 0;
  pipeline.onBuffer("hidden", [&](GstBuffer*) { ++hidden; });
  pipeline.onBuffer("plain", [&](GstBuffer*) { ++plain; });
  EXPECT_TRUE(pipeline.run()) << pipeline.error();
  pipeline.stop();
  EXPECT_EQ(hidden, kFrames);
  EXPECT_EQ(plain, kFrames);
}

TEST(Tee, PrerollsAndPlaysWithDefaultQueuesAtAnySize) {
  for (const Size size : {Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}}) {
    Pipeline pipeline(teeOf(size) + (size.height == 1080 ? kPlain + kHiding : kHiding + kPlain));
    expectBothBranchesToPlay(pipeline, size);
  }
}

TEST(Tee, FindsAQueueInABinPastAConverterAndAnotherTee) {
  const Size size{640, 360};
  Pipeline pipeline(teeOf(size) + kHiding +
                    " t. ! videoscale ! video/x-raw,width=1920,height=1080 ! tee ! "
                    "( queue2 ! fakesink name=plain sync=true )");
  expectBothBranchesToPlay(pipeline, size);
}

TEST(Tee, MakesRoomForTwoEffectsInARow) {
  Pipeline pipeline(teeOf(kCanvas) +
                    " t. ! queue ! spoteffect hold=300000000 ! spoteffect hold=300000000 ! "
                    "fakesink name=hidden t. ! queue max-size-buffers=1 ! fakesink name=plain");
  expectBothBranchesToPlay(pipeline, kCanvas);
}

// glimagesink does this when its window opens.
TEST(Tee, PrerollsThoughTheOtherSinkAsksForANewPool) {
  Pipeline pipeline(teeOf(kCanvas) + kPlain + kHiding);
  g_autoptr(GstPad) pad = gst_element_get_static_pad(pipeline["queue"], "sink");
  onBuffer(pad, [&](GstBuffer* buffer) {
    if (buffer->offset == 2)
      gst_pad_push_event(pad, gst_event_new_reconfigure());
  });
  // The hiding branch's thread is slow to start, so the tee runs ahead of it.
  g_autoptr(GstPad) late = gst_element_get_static_pad(pipeline["late"], "src");
  gst_pad_add_probe(
      late, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      [](GstPad*, GstPadProbeInfo*, gpointer) {
        g_usleep(100'000);
        return GST_PAD_PROBE_REMOVE;
      },
      nullptr, nullptr);
  expectBothBranchesToPlay(pipeline, kCanvas);
}

TEST(Tee, RaisesALimitOnceAndLeavesLeakyQueuesAndItsOwnAlone) {
  Pipeline pipeline(teeOf(kCanvas) + kPlain +
                    " t. ! queue name=own ! spoteffect hold=600000000 ! fakesink"
                    " t. ! queue name=leaky leaky=downstream ! fakesink async=false");
  attachEmptyScenes(pipeline, kCanvas);
  for (int run = 0; run < 2; ++run) {
    ASSERT_TRUE(pipeline.run()) << pipeline.error();
    pipeline.stop();
  }
  const auto limit = [&](const char* queue) {
    guint buffers = 0;
    g_object_get(pipeline[queue], "max-size-buffers", &buffers, nullptr);
    return buffers;
  };
  EXPECT_THAT((std::array{limit("queue"), limit("own"), limit("leaky")}),
              ElementsAre(217, 200, 200));
}

TEST(Tee, PlaysBesideASinkWithNoQueueAndWarnsIfThatWaitsForTheClock) {
  for (const bool sync : {false, true}) {
    Pipeline pipeline(teeOf(kCanvas) + kHiding +
                      " t. ! fakesink name=plain sync=" + (sync ? "1" : "0"));
    expectBothBranchesToPlay(pipeline, kCanvas);
    EXPECT_THAT(pipeline.warnings(),
                AllOf(SizeIs(sync), Each(HasSubstr("plain holds up the tee"))));
  }
}

TEST(Tee, PrerollsAgainAfterASeek) {
  const Size size{1920, 1080};
  Pipeline pipeline(teeOf(size, 100) + kPlain + kHiding);
  attachEmptyScenes(pipeline, size);
  const auto prerolls = [&] {
    return gst_element_get_state(pipeline.get(), nullptr, nullptr, 300 * GST_SECOND) ==
           GST_STATE_CHANGE_SUCCESS;
  };
  gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
  ASSERT_TRUE(prerolls());
  ASSERT_TRUE(
      gst_element_seek_simple(pipeline["plain"], GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SECOND));
  EXPECT_TRUE(prerolls());
}

/// How a source gives out its frames. The first three own few, and state no maximum.
enum class Supply { OwnPool, WrappedMemory, DisposeHook, BoundedPool, GrowingPool, Heap };

class Source {
 public:
  explicit Source(Supply supply) : supply_(supply) {
    static const GType ownPool = g_type_register_static_simple(
        GST_TYPE_BUFFER_POOL, "SpotTestCameraPool", sizeof(GstBufferPoolClass), nullptr,
        sizeof(GstBufferPool), nullptr, GTypeFlags{});
    const GType type = supply == Supply::OwnPool ? ownPool : GST_TYPE_BUFFER_POOL;
    pool_.reset(GST_BUFFER_POOL(g_object_ref_sink(g_object_new(type, nullptr))));
    GstStructure* config = gst_buffer_pool_get_config(pool_.get());
    gst_buffer_pool_config_set_params(config, nullptr, kBytes, 0,
                                      supply == Supply::BoundedPool ? 4 : 0);
    gst_buffer_pool_set_config(pool_.get(), config);
    gst_buffer_pool_set_active(pool_.get(), TRUE);
  }
  ~Source() { gst_buffer_pool_set_active(pool_.get(), FALSE); }

  /// None if the pool has run dry.
  BufferPtr next() {
    if (supply_ == Supply::WrappedMemory)
      return blankBuffer(kGrayCanvas);
    GstBuffer* buffer = nullptr;
    GstBufferPoolAcquireParams now{};
    now.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT;
    if (supply_ == Supply::DisposeHook || supply_ == Supply::Heap)
      buffer = gst_buffer_new_allocate(nullptr, kBytes, nullptr);
    else if (gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, &now) != GST_FLOW_OK)
      return nullptr;
    if (supply_ == Supply::DisposeHook)
      buffer->mini_object.dispose = [](GstMiniObject*) -> gboolean { return TRUE; };
    return BufferPtr(buffer);
  }

 private:
  static constexpr guint kBytes = kCanvas.width * kCanvas.height;

  Supply supply_;
  ObjectPtr<GstBufferPool> pool_;
};

/// For each frame through `line`, whether it came out in the source's own memory. The output is
/// kept, as by a sink that waits for the clock, so such a frame has not gone back.
std::vector<bool> lent(const std::string& line, Supply supply, bool live) {
  static const GQuark mark = g_quark_from_static_string("source's own");
  Source source(supply);
  Harness harness(line, kGrayCanvas);
  gst_harness_set_live(harness.get(), live);
  for (int frame = 0; frame < kFrames; ++frame) {
    BufferPtr buffer = source.next();
    if (!buffer)
      throw std::runtime_error("the source starves");
    gst_buffer_memset(buffer.get(), 0, frame, gst_buffer_get_size(buffer.get()));
    gst_mini_object_set_qdata(GST_MINI_OBJECT(gst_buffer_peek_memory(buffer.get(), 0)), mark,
                              &source, nullptr);
    EXPECT_EQ(harness.push(std::move(buffer), sceneWith({})), GST_FLOW_OK) << harness.error();
  }
  harness.end();
  std::vector<bool> own;
  for (int frame = 0; frame < kFrames; ++frame) {
    const BufferPtr buffer(gst_harness_pull(harness.get()));
    EXPECT_EQ(byteAt(buffer.get(), 0), frame);
    own.push_back(
        gst_mini_object_get_qdata(GST_MINI_OBJECT(gst_buffer_peek_memory(buffer.get(), 0)), mark));
  }
  return own;
}

/// Its output is that of the branch that holds nothing.
const std::string kBesideHiding = "tee name=t ! spoteffect ! fakesink async=false t. ! queue";

TEST(Lending, ASourceWithFewBuffersGetsEachBackAtOnce) {
  for (const Supply supply :
       {Supply::OwnPool, Supply::WrappedMemory, Supply::DisposeHook, Supply::BoundedPool}) {
    SCOPED_TRACE(int(supply));
    EXPECT_THAT(lent("spoteffect", supply, true), Each(false));
    EXPECT_THAT(lent("spoteffect", supply, false), Each(false));
    EXPECT_THAT(lent("spotter find=motion", supply, true), Each(false));
    EXPECT_THAT(lent(kBesideHiding, supply, false), Each(false));
  }
}

TEST(Lending, NothingIsCopiedThatUpstreamCanSpareOrThatIsNotHeld) {
  for (const Supply supply : {Supply::GrowingPool, Supply::Heap}) {
    SCOPED_TRACE(int(supply));
    EXPECT_THAT(lent("spoteffect", supply, true), Each(true));
    EXPECT_THAT(lent("spotter find=motion", supply, true), Each(true));
    EXPECT_THAT(lent(kBesideHiding, supply, false), Each(true));
  }
  EXPECT_THAT(lent("spotter find=motion", Supply::OwnPool, false), Each(true));
  EXPECT_THAT(lent("spotter find=motion latency=0", Supply::OwnPool, true), Each(true));
  EXPECT_THAT(lent("spotbackground", Supply::OwnPool, true), Each(true));
}

TEST(ImageFreeze, ItsDecoderGetsAPoolThatItCanUse) {
  const std::string still = decoded(samplePath("home.jpg")) + " ! imagefreeze num-buffers=5";
  EXPECT_THAT(scenesOf(still + " ! spotter ! spoteffect"), SizeIs(5));
  EXPECT_THAT(scenesOf(still + " is-live=true ! spotter"), SizeIs(5));
}

}  // namespace
}  // namespace spot::test
