// SPDX-License-Identifier: LGPL-2.1-or-later
// The same picture gives the same objects, however it is stored.
#include <gmock/gmock.h>

#include "base/video_format.h"
#include "every_format.h"
#include "spotter_checks.h"

namespace spot::test {
namespace {

constexpr int kFrames = 6;

/// The face in the last frame that leaves `chain`.
BoxF faceAfter(const std::string& chain) {
  return faceIn(scenesOf(FaceClip::get().source(kFrames) + " ! " + chain).back()).box;
}

const BoxF& plainFace() {
  static const BoxF face = faceAfter("spotter");
  return face;
}

TEST(VideoFormats, EveryFormatGivesTheSameFace) {
  ASSERT_TRUE(plainFace().contains(FaceClip::kFace));
  for (const std::string& format : everyFormat())
    EXPECT_GT(
        iou(faceAfter("videoconvert ! video/x-raw,format=" + format + " ! spotter"), plainFace()),
        0.85)
        << format;
}

TEST(VideoFormats, EveryFormatAndColorimetryGivesTheSameColour) {
  std::vector<std::string> variants = everyFormat();
  for (const char* colorimetry : {"bt709", "bt2020", "1:4:7:1", "1:3:5:1"})
    variants.push_back(std::string("I420,colorimetry=") + colorimetry);
  for (const std::string& variant : variants) {
    SCOPED_TRACE(variant);
    Pipeline pipeline(
        "videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffc83c1e"
        " ! video/x-raw,format=RGB,width=64,height=48 ! videoconvert ! video/x-raw,format=" +
        variant + " ! appsink name=sink");
    pipeline.play();
    const SamplePtr sample = pipeline.pull("sink");
    ASSERT_TRUE(sample);
    VideoFormat format;
    gst_video_info_from_caps(&format.info, gst_sample_get_caps(sample.get()));
    GstVideoFrame mapped;
    ASSERT_TRUE(gst_video_frame_map(&mapped, &format.info, gst_sample_get_buffer(sample.get()),
                                    GST_MAP_READ));
    Frame frame = format.describe(mapped.buffer);
    locateChannels(mapped, frame);
    Chroma chroma;
    Picture(frame).sampleChroma({9, 9, 30, 30}, {1, 1}, chroma);
    gst_video_frame_unmap(&mapped);
    // The full-range BT.601 differences of (200, 60, 30).
    EXPECT_NEAR(chroma.blue.row(0)[0], frame.model == ColorModel::Gray ? 128 : 89, 3);
    EXPECT_NEAR(chroma.red.row(0)[0], frame.model == ColorModel::Gray ? 128 : 200, 3);
  }
}

TEST(VideoFormats, TinyAndOddFramesPassInEveryFormat) {
  for (const std::string& format : everyFormat()) {
    for (const Size size : {Size{1, 1}, Size{3, 2}, Size{67, 45}}) {
      const std::string caps = videoCaps(size, format.c_str());
      Harness harness("spottrack box=0,0,9,9 ! spotter ! spotoverlay ! spoteffect", caps);
      for (int i = 0; i < 2; ++i)
        EXPECT_EQ(harness.push(blankBuffer(caps)), GST_FLOW_OK) << caps << harness.error();
      harness.end();
      const BufferPtr last(gst_harness_pull(harness.get()));
      EXPECT_EQ(readScene(last.get()).value_or(Scene{}).size, size) << caps;
    }
  }
}

TEST(VideoFormats, AnamorphicPixelsAreStretchedBack) {
  const BoxF face =
      faceAfter("videoscale ! video/x-raw,width=180,height=264,pixel-aspect-ratio=2/1 ! spotter");
  EXPECT_GT(iou({2 * face.x, face.y, 2 * face.width, face.height}, plainFace()), 0.8);
}

TEST(VideoFormats, ARotationTagIsObeyedOnce) {
  const std::string phone = "videoflip video-direction=90l ! appsink name=sink";
  Pipeline camera(FaceClip::get().source(kFrames) + " ! " + phone + " sync=false");
  camera.play();
  const std::string caps = videoCaps({FaceClip::kSize.height, FaceClip::kSize.width});
  Harness sideways("spotter", caps);
  Harness turned("videoflip video-direction=auto ! queue ! spotter", caps);
  std::array<Scene, 2> last;
  for (Harness* harness : {&sideways, &turned})
    gst_harness_push_event(harness->get(), gst_event_new_tag(gst_tag_list_new(
                                               GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  while (const SamplePtr sample = camera.pull("sink")) {
    last[0] = sideways.analyse(BufferPtr(gst_buffer_copy(gst_sample_get_buffer(sample.get()))));
    last[1] = turned.analyse(BufferPtr(gst_buffer_copy(gst_sample_get_buffer(sample.get()))));
  }
  const BoxF face = plainFace();
  EXPECT_GT(iou(faceIn(last[0]).box,
                {face.y, FaceClip::kSize.width - face.right(), face.height, face.width}),
            0.95);
  EXPECT_GT(iou(faceIn(last[1]).box, face), 0.95);
}

/// The clip's luma at (left, top) of a larger buffer that has other bytes around it.
BufferPtr padded(LumaPlane luma, int left, int top) {
  gint stride[GST_VIDEO_MAX_PLANES] = {luma.width + left + 37};
  gsize offset[GST_VIDEO_MAX_PLANES] = {11};
  const gsize size = offset[0] + gsize(stride[0]) * (luma.height + top);
  BufferPtr buffer(gst_buffer_new_allocate(nullptr, size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 0xEE, size);
  for (int y = 0; y < luma.height; ++y)
    gst_buffer_fill(buffer.get(), offset[0] + (y + top) * stride[0] + left, luma.row(y),
                    luma.width);
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
                                 luma.width + left, luma.height + top, 1, offset, stride);
  if (left > 0) {
    GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
    *crop = {crop->meta, guint(left), guint(top), guint(luma.width), guint(luma.height)};
  }
  return buffer;
}

// https://github.com/open-edge-platform/dlstreamer/issues/293
TEST(VideoFormats, StridesOffsetsAndCropMetaChangeNothing) {
  const Size odd{357, 261};
  const std::string caps = videoCaps(odd, "GRAY8");
  Harness packed("spotter", caps), strided("spotter", caps), cropped("spotter", caps);
  Scene expected;
  for (int i = 0; i < kFrames; ++i) {
    const LumaPlane luma = FaceClip::get().frames()[i].luma().part(Box::of(odd));
    expected = packed.analyse(toBuffer(luma));
    EXPECT_EQ(strided.analyse(padded(luma, 0, 0)), expected);
    EXPECT_EQ(cropped.analyse(padded(luma, 13, 7)), expected);
  }
  EXPECT_TRUE(faceIn(expected).box.contains(FaceClip::kFace));
}

TEST(VideoFormats, InterlacedVideoHasNoCombAndNoFalseMotion) {
  // One field holds still, and the other is somewhere else each time.
  const LumaPlane still = FaceClip::get().frames()[0].luma();
  Harness harness("spotter", videoCaps(still.size(), "GRAY8") + ",interlace-mode=interleaved");
  Image<std::uint8_t> combed(still.size());
  for (int i = 0; i < kFrames; ++i) {
    for (int y = 0; y < still.height; ++y) {
      const int shift = y % 2 * 20 * (i + 1);
      std::rotate_copy(still.row(y), still.row(y) + shift, still.row(y) + still.width,
                       combed.row(y));
    }
    ASSERT_EQ(harness.push(toBuffer(combed.plane())), GST_FLOW_OK);
    const BufferPtr output(gst_harness_pull(harness.get()));
    EXPECT_EQ(readMotion(output.get()).value().changedIn(Box::of(still.size())), 0U);
    if (i == kFrames - 1) {
      EXPECT_TRUE(faceIn(readScene(output.get()).value()).box.contains(FaceClip::kFace));
    }
  }
}

TEST(VideoFormats, SharedLumaIsMadeAgainAfterThePixelsChange) {
  const std::string convert = "videoconvert ! video/x-raw,format=YUY2 ! spotbackground ! ";
  EXPECT_FALSE(faceAfter(convert + "spotdetect").empty());
  EXPECT_TRUE(faceAfter(convert + "videobalance contrast=0 ! spotdetect").empty());
}

}  // namespace
}  // namespace spot::test
