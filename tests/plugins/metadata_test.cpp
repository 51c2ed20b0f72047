// SPDX-License-Identifier: LGPL-2.1-or-later
// What becomes of our metas in other plugins' elements.
#include <gmock/gmock.h>

#include "meta/spot.h"
#include "support/files.h"
#include "support/harness.h"

#ifdef SPOT_HAVE_ANALYTICS
#include <gst/allocators/allocators.h>
#include <gst/analytics/analytics.h>
#include <gst/app/gstappsrc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace spot::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Size kSize{320, 240};

Scene faceAndEye() {
  Scene scene;
  scene.size = kSize;
  scene.objects = {
      {{40, 60, 80, 100}, "face", 0.75F, TrackId(7)},
      {{50, 80, 20, 10}, "eye", 0.5F, TrackId::None, 0},
      {{200, 20, 30, 30}, "face", 0.25F, TrackId(8), -1, ObjectState::Lost, ObjectOrigin::Tracked}};
  scene.objects[0].weight = 0.125F;
  scene.objects[0].person = PersonId(3);
  scene.objects[0].name = "Zoë Müller";
  scene.coverage = {{{"face", Duration(5), {BoxF::of(kSize)}, 40, Duration(9)}, {"car"}}};
  scene.cut = scene.gradual = true;
  scene.crop = {600, 20, 640, 480};
  return scene;
}

BufferPtr through(const std::string& line) {
  Harness harness(line, videoCaps(kSize));
  for (int i = 0; i < 3; ++i)
    harness.push(blankBuffer(videoCaps(kSize)), faceAndEye());
  harness.end();
  return BufferPtr(gst_harness_pull(harness.get()));
}

Scene sceneThrough(const std::string& line) {
  return readScene(through(line).get()).value_or(Scene{});
}

std::vector<GstVideoRegionOfInterestMeta*> regionsOf(GstBuffer* buffer) {
  std::vector<GstVideoRegionOfInterestMeta*> regions;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(
             buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
    regions.push_back(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta));
  return regions;
}

TEST(Metadata, EachConfirmedObjectHasARegion) {
  const BufferPtr buffer = through("identity");
  const auto regions = regionsOf(buffer.get());
  ASSERT_EQ(regions.size(), 2U);
  EXPECT_STREQ(g_quark_to_string(regions[0]->roi_type), "face");
  EXPECT_THAT((std::array{regions[0]->x, regions[0]->y, regions[0]->w, regions[0]->h}),
              ElementsAre(40, 60, 80, 100));
  EXPECT_EQ(regions[0]->id, 7);
  EXPECT_EQ(regions[1]->parent_id, 7);
  const GstStructure* param = gst_video_region_of_interest_meta_get_param(regions[0], "spotter");
  EXPECT_STREQ(gst_structure_get_string(param, "name"), "Zoë Müller");
  EXPECT_EQ(g_value_get_uint(gst_structure_get_value(param, "person")), 3U);
}

TEST(Metadata, SurvivesElementsThatKeepTheGeometry) {
  for (const char* line :
       {"videoconvert ! capsfilter caps=video/x-raw,format=RGB", "queue", "tee ! queue",
        "videorate ! capsfilter caps=video/x-raw,framerate=50/1"}) {
    EXPECT_EQ(sceneThrough(line), faceAndEye()) << line;
  }
}

// https://github.com/basler/gst-plugin-pylon/issues/126
TEST(Metadata, IsScaledWithThePicture) {
  Scene half = faceAndEye();
  half.size = {160, 120};
  half.coverage.labels[0].areas = {BoxF::of(half.size)};
  half.coverage.labels[0].minSize = 20;
  for (Object& object : half.objects)
    object.box = {object.box.x / 2, object.box.y / 2, object.box.width / 2, object.box.height / 2};
  EXPECT_EQ(sceneThrough("videoconvert ! videoscale ! capsfilter "
                         "caps=video/x-raw,format=RGB,width=160,height=120"),
            half);
}

TEST(Metadata, OwnRegionsAreKnownWithoutTheirParams) {
  const BufferPtr buffer(gst_buffer_make_writable(
      through("videoconvert ! capsfilter caps=video/x-raw,format=RGB").release()));
  EXPECT_THAT(readForeignObjects(buffer.get()), IsEmpty());
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "car", 1, 2, 3, 4);
  writeScene(buffer.get(), Scene{});
  EXPECT_EQ(regionsOf(buffer.get()).size(), 1U);
  EXPECT_THAT(readForeignObjects(buffer.get()), ElementsAre(Object{{1, 2, 3, 4}, "car"}));
}

TEST(Metadata, BoxesAreRightOrInvalidatedAfterBordersCropAndFlip) {
  const std::pair<const char*, BoxF> cases[] = {
      {"videoscale ! capsfilter caps=video/x-raw,width=480,height=240,pixel-aspect-ratio=1/1",
       {120, 60, 80, 100}},
      {"videocrop left=10 top=20", {30, 40, 80, 100}},
      {"videoflip video-direction=horiz", {200, 60, 80, 100}},
      {"videoflip video-direction=90r", {80, 40, 100, 80}},
  };
  for (const auto& [line, box] : cases) {
    // spotbackground passes on the objects that it believes, as every consumer reads them.
    const Scene scene = sceneThrough(std::string(line) + " ! spotbackground objects=true");
    if (GST_CHECK_VERSION(1, 28, 0) || !scene.objects.empty()) {
      ASSERT_EQ(scene.objects.size(), 3U) << line;
      EXPECT_EQ(scene.objects[0].box, box) << line;
    }
  }
}

TEST(Metadata, BoxesAreClippedAndParentsStayRight) {
  Scene scene;
  scene.size = kSize;
  scene.objects = {{{-50, 0, 10, 10}, "outside"},
                   {{NAN, 0, 10, 10}, "broken"},
                   {{300, -5, 40, 40}, "face"},
                   {{305, 5, 5, 5}, "eye", 1, TrackId::None, 2},
                   {{5, 5, 5, 5}, "eye", 1, TrackId::None, 0}};
  const BufferPtr buffer = blankBuffer(videoCaps(kSize));
  writeScene(buffer.get(), scene);
  EXPECT_THAT(
      readScene(buffer.get()).value().objects,
      ElementsAre(Object{{300, 0, 20, 35}, "face"},
                  Object{{305, 5, 5, 5}, "eye", 1, TrackId::None, 0}, Object{{5, 5, 5, 5}, "eye"}));
}

#ifdef SPOT_HAVE_ANALYTICS

TEST(Metadata, FollowsAnAnalyticsDetectorAndRelatesItsTracks) {
  Harness harness("spottrack", videoCaps(kSize));
  BufferPtr output;
  for (int i = 0; i < 6; ++i) {
    BufferPtr buffer = blankBuffer(videoCaps(kSize));
    gst_analytics_relation_meta_add_od_mtd(gst_buffer_add_analytics_relation_meta(buffer.get()),
                                           g_quark_from_string("car"), 40, 60, 80, 100, 0.95F,
                                           nullptr);
    ASSERT_EQ(harness.push(std::move(buffer)), GST_FLOW_OK);
    output = harness.pull();
  }
  EXPECT_EQ(confirmedIn(readScene(output.get()).value()).at(0).label, "car");

  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(output.get());
  EXPECT_EQ(gst_analytics_relation_get_length(meta), 2U);
  GstAnalyticsTrackingMtd track;
  ASSERT_TRUE(gst_analytics_relation_meta_get_direct_related(
      meta, 0, GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type(), nullptr,
      &track));
  guint64 id = 0;
  GstClockTime first = 0, last = 0;
  gst_analytics_tracking_mtd_get_info(&track, &id, &first, &last, nullptr);
  EXPECT_EQ(id, 1U);
  EXPECT_EQ(first, 0U);
  EXPECT_EQ(last, 200 * GST_MSECOND);
}

TEST(Metadata, ExportsWhatAnAnalyticsDetectorFound) {
  Harness harness("spotexport", videoCaps(kSize));
  BufferPtr buffer = blankBuffer(videoCaps(kSize));
  gst_analytics_relation_meta_add_od_mtd(gst_buffer_add_analytics_relation_meta(buffer.get()),
                                         g_quark_from_string("car"), 40, 60, 80, 100, 0.95F,
                                         nullptr);
  ASSERT_EQ(harness.push(std::move(buffer)), GST_FLOW_OK);
  EXPECT_THAT(textOf(harness.pull().get()),
              testing::HasSubstr(R"("label":"car","x":40,"y":60,"width":80,"height":100)"));
}

TEST(Metadata, AChainOfOurElementsWritesEachDetectionOnce) {
  const BufferPtr buffer = through("spotbackground objects=true ! spotbackground objects=true");
  // Two confirmed objects, one of them tracked and named.
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer.get());
  EXPECT_EQ(gst_analytics_relation_get_length(meta), 4U);
  GstAnalyticsClsMtd name;
  ASSERT_TRUE(gst_analytics_relation_meta_get_direct_related(
      meta, 0, GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_cls_mtd_get_mtd_type(), nullptr,
      &name));
  EXPECT_STREQ(g_quark_to_string(gst_analytics_cls_mtd_get_quark(&name, 0)), "Zoë Müller");
}

TEST(Metadata, ObjectsCrossAUnixSocket) {
  const Scratch scratch;
  const std::string socket = " socket-path=" + quoted(scratch.path("socket"));
  Pipeline sender("appsrc name=source format=time caps=" + videoCaps(kSize, "GRAY8") +
                  " ! unixfdsink sync=false wait-for-connection=true" + socket);
  sender.play();
  Pipeline receiver("unixfdsrc" + socket + " ! appsink name=sink sync=false");
  receiver.play();

  // Memory of our own, as some builds of GStreamer cannot allocate any that is shared.
  constexpr int kBytes = kSize.width * kSize.height;
  const int file = memfd_create("frame", 0);
  ASSERT_EQ(ftruncate(file, kBytes), 0);
  const ObjectPtr<GstAllocator> allocator(gst_fd_allocator_new());
  BufferPtr buffer(gst_buffer_new());
  gst_buffer_append_memory(
      buffer.get(), gst_fd_allocator_alloc(allocator.get(), file, kBytes, GST_FD_MEMORY_FLAG_NONE));
  Scene scene = faceAndEye();
  scene.objects[0].landmarks = {{{60, 85}, {100, 85}, {80, 110}, {65, 135}, {95, 135.5F}}};
  writeScene(buffer.get(), scene);
  gst_app_src_push_buffer(GST_APP_SRC(sender["source"]), buffer.release());

  const SamplePtr sample = receiver.pull("sink");
  ASSERT_TRUE(sample) << sender.catchUp().error() << receiver.error();
  EXPECT_EQ(readScene(gst_sample_get_buffer(sample.get())), scene);
}

#endif

}  // namespace
}  // namespace spot::test
