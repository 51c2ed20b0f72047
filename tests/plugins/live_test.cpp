// SPDX-License-Identifier: LGPL-2.1-or-later
// Live streams, with real clocks and sinks. The budgets are wide enough for a sanitizer's build.
#include <gmock/gmock.h>
#include <gst/rtsp-server/rtsp-server.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "spotter_checks.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;

#ifdef __SANITIZE_THREAD__
// One search then takes seconds, so no frame is held to its time.
constexpr const char* kSink = " ! fakesink name=sink sync=true max-lateness=-1";
constexpr int kFramesOfEight = 16;
constexpr GstClockTime kLatencyOfEight = 10 * GST_SECOND;
#else
constexpr const char* kSink = " ! fakesink name=sink sync=true qos=true max-lateness=20000000";
constexpr int kFramesOfEight = 40;
constexpr GstClockTime kLatencyOfEight = 4 * GST_SECOND;
#endif

/// Gives the clip's frames as a camera does: on the clock, however slow downstream is.
std::string camera(int frames) {
  return "videotestsrc is-live=true pattern=black num-buffers=" + std::to_string(frames) + " ! " +
         videoCaps(FaceClip::kSize);
}

/// Paints the clip over the frames that reach the element `name`.
void film(Pipeline& pipeline, const char* name) {
  const FaceClip& clip = FaceClip::get();
  pipeline.onBuffer(name, [&clip](GstBuffer* buffer) {
    const BufferPtr frame = toBuffer(clip.toAndFro(int(buffer->offset)));
    gst_buffer_replace_all_memory(buffer, gst_buffer_get_all_memory(frame.get()));
  });
}

guint64 rendered(GstElement* sink) {
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(sink, "stats", &stats, nullptr);
  guint64 count = 0;
  gst_structure_get_uint64(stats, "rendered", &count);
  return count;
}

TEST(Live, DeclaresItsLatency) {
  Harness harness("spotter latency=300000000", videoCaps({32, 32}));
  gst_harness_set_live(harness.get(), TRUE);
  gst_harness_set_upstream_latency(harness.get(), 40 * GST_MSECOND);
  EXPECT_EQ(gst_harness_query_latency(harness.get()), 340 * GST_MSECOND);
}

TEST(Live, StallsBesideACpuHogCostNoFrames) {
  constexpr int kFrames = 75;
  const std::jthread hog(
      [until = std::chrono::steady_clock::now() + 30s](const std::stop_token& stop) {
        while (!stop.stop_requested() && std::chrono::steady_clock::now() < until) {
        }
      });
  std::vector<Scene> scenes;
  Pipeline pipeline(camera(kFrames) + " ! spotter name=spotter latency=1500000000" + kSink);
  film(pipeline, "spotter");
  pipeline.onBuffer("detect", [](GstBuffer* buffer) {
    if (buffer->offset % 20 == 15)
      std::this_thread::sleep_for(400ms);
  });
  recordScenes(pipeline, scenes);
  ASSERT_TRUE(pipeline.run()) << pipeline.error();
  EXPECT_EQ(rendered(pipeline["sink"]), guint64(kFrames));
  expectOneTrack(scenes, 0, kFrames);
}

// https://discourse.gstreamer.org/t/working-on-a-face-tracking-zoom-plugin/4397
TEST(Live, ASlowSearchThinsOutAndRecovers) {
  constexpr int kFrames = 150;
  constexpr guint64 kSlowFrames = 75;
  std::vector<Scene> scenes;
  Pipeline pipeline(camera(kFrames) + " ! spotter name=spotter latency=2000000000 " + kSink);
  g_object_set(pipeline["detect"], "search-period", guint64(0), nullptr);
  film(pipeline, "spotter");
  // As if a whole search took five frame periods.
  pipeline.onBuffer("track", [](GstBuffer* buffer) {
    if (buffer->offset < kSlowFrames && coverageOf(readScene(buffer).value_or(Scene{})).lag == 0s)
      std::this_thread::sleep_for(200ms);
  });
  recordScenes(pipeline, scenes);
  ASSERT_TRUE(pipeline.run()) << pipeline.error();
  EXPECT_EQ(rendered(pipeline["sink"]), guint64(kFrames));
  expectOneTrack(scenes, 0, kFrames);

  const auto whollySearched = [&](int begin) {
    return std::count_if(scenes.begin() + begin, scenes.begin() + begin + kSlowFrames,
                         [](const Scene& scene) { return coverageOf(scene).lag == 0s; });
  };
  EXPECT_LT(whollySearched(0), 40);
  EXPECT_GT(whollySearched(kSlowFrames), 0);
}

TEST(Live, EightStreamsShareAProcess) {
  std::vector<std::unique_ptr<Pipeline>> pipelines;
  std::array<std::vector<Scene>, 8> scenes;
  for (auto& recorded : scenes) {
    Pipeline& pipeline = *pipelines.emplace_back(std::make_unique<Pipeline>(
        camera(kFramesOfEight) +
        " ! spotter name=spotter latency=" + std::to_string(kLatencyOfEight) + kSink));
    film(pipeline, "spotter");
    recordScenes(pipeline, recorded);
    pipeline.play();
  }
  for (size_t i = 0; i < scenes.size(); ++i) {
    ASSERT_TRUE(pipelines[i]->run()) << pipelines[i]->error();
    EXPECT_EQ(rendered((*pipelines[i])["sink"]), guint64(kFramesOfEight));
    expectOneTrack(scenes[i], 0, kFramesOfEight);
  }
  pipelines.clear();
}

/// An H.264 camera on loopback. Each connection gets the clip, with a stall and then a larger size.
class RtspCamera {
 public:
  static constexpr int kFrames = 70;
  static constexpr int kResizeAt = 40;
  /// On a busy machine rtspsrc may lose a frame or two of a connection.
  static constexpr int kFewestReceived = kFrames - 2;

  RtspCamera() {
    GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
    const std::string line =
        "( " + FaceClip::get().source(kFrames) +
        " ! videoscale name=scale ! capsfilter name=size ! x264enc tune=zerolatency "
        "speed-preset=ultrafast"
        " threads=1 key-int-max=10 ! rtph264pay name=pay0 config-interval=-1 )";
    gst_rtsp_media_factory_set_launch(factory, line.c_str());
    g_signal_connect(factory, "media-configure", G_CALLBACK(misbehave), nullptr);
    const ObjectPtr<GstRTSPMountPoints> mounts(gst_rtsp_server_get_mount_points(server_.get()));
    gst_rtsp_mount_points_add_factory(mounts.get(), "/camera", factory);
    g_object_set(server_.get(), "address", "127.0.0.1", "service", "0", nullptr);
    source_ = gst_rtsp_server_attach(server_.get(), nullptr);
    loop_ = std::jthread([](const std::stop_token& stop) {
      const std::stop_callback wake(stop, [] { g_main_context_wakeup(nullptr); });
      while (!stop.stop_requested())
        g_main_context_iteration(nullptr, TRUE);
    });
  }
  ~RtspCamera() { g_source_remove(source_); }

  std::string url() const {
    return "rtsp://127.0.0.1:" + std::to_string(gst_rtsp_server_get_bound_port(server_.get())) +
           "/camera";
  }

 private:
  static void misbehave(GstRTSPMediaFactory*, GstRTSPMedia* media, gpointer) {
    g_autoptr(GstElement) bin = gst_rtsp_media_get_element(media);
    g_autoptr(GstElement) scale = gst_bin_get_by_name(GST_BIN(bin), "scale");
    g_autoptr(GstPad) pad = gst_element_get_static_pad(scale, "sink");
    gst_pad_add_probe(
        pad, GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad*, GstPadProbeInfo* info, gpointer size) {
          const guint64 frame = GST_PAD_PROBE_INFO_BUFFER(info)->pts / (40 * GST_MSECOND);
          if (frame == 20)
            std::this_thread::sleep_for(500ms);
          if (frame == kResizeAt)
            gst_util_set_object_arg(G_OBJECT(size), "caps", "video/x-raw,width=480,height=352");
          return GST_PAD_PROBE_OK;
        },
        gst_bin_get_by_name(GST_BIN(bin), "size"), gst_object_unref);
  }

  ObjectPtr<GstRTSPServer> server_{(initGStreamer(), gst_rtsp_server_new())};
  guint source_ = 0;
  std::jthread loop_;
};

TEST(Live, AnRtspCameraStallsResizesAndReconnects) {
  const RtspCamera camera;
  std::vector<Scene> scenes;
  Pipeline pipeline("rtspsrc name=source protocols=tcp latency=200 location=" + camera.url() +
                    " rtph264depay name=depay ! avdec_h264 max-threads=1 ! identity name=received "
                    "! spotter latency=1500000000" +
                    kSink);
  // A launch line links a pad that appears later only once.
  g_signal_connect(pipeline["source"], "pad-added",
                   G_CALLBACK(+[](GstElement* source, GstPad*, GstElement* depay) {
                     gst_element_link(source, depay);
                   }),
                   pipeline["depay"]);
  recordScenes(pipeline, scenes);
  int received = 0;
  pipeline.onBuffer("received", [&](GstBuffer*) { ++received; });
  for (int connection = 0; connection < 2; ++connection) {
    received = 0;
    ASSERT_TRUE(pipeline.run()) << pipeline.error();
    EXPECT_EQ(rendered(pipeline["sink"]), guint64(received));
    pipeline.stop();
    ASSERT_GE(received, RtspCamera::kFewestReceived);
    ASSERT_EQ(scenes.size(), size_t(received));
    EXPECT_EQ(scenes.back().size, (Size{480, 352}));
    expectOneTrack(scenes, 0, RtspCamera::kResizeAt - (RtspCamera::kFrames - received));
    expectOneTrack(scenes, RtspCamera::kResizeAt, received);
    scenes.clear();
  }
}

TEST(Live, TheRtspExampleAppendsEachConnection) {
  const RtspCamera camera;
  const Scratch scratch;
  const std::string command = sourcePath("pipelines/rtsp-camera") + " " + camera.url() + " " +
                              scratch.path("tracks.jsonl") + " 2";
  const int status = std::system(command.c_str());
  ASSERT_TRUE(WIFEXITED(status));
  // rtspsrc may report the server's own goodbye as an error. A data race gives 66.
  EXPECT_LE(WEXITSTATUS(status), 1);
  const std::string tracks = readFile(scratch.path("tracks.jsonl"));
  EXPECT_THAT(std::ranges::count(tracks, '\n'),
              testing::AllOf(testing::Ge(2 * RtspCamera::kFewestReceived),
                             testing::Le(2 * RtspCamera::kFrames)));
  EXPECT_THAT(tracks, testing::HasSubstr("\"face\""));
}

}  // namespace
}  // namespace spot::test
