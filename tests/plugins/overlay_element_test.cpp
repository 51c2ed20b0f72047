// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include "plugins/made_up_objects.h"
#include "support/files.h"

namespace spot::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Scene kOneFace = sceneWith({faceAt({100, 80, 60, 60})});
const std::string kBare = "spotoverlay draw-boxes=false draw-labels=false ";
const std::string kSquareSvg =
    R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><rect width="4" height="2" fill="#fff"/></svg>)";

BufferPtr through(Harness& harness, const Scene& scene) {
  EXPECT_EQ(harness.push(blankBuffer(kGrayCanvas), scene), GST_FLOW_OK) << harness.error();
  return harness.pull();
}

Box paintedBy(const std::string& line, const Scene& scene = kOneFace) {
  Harness harness(line, kGrayCanvas);
  return painted(through(harness, scene));
}

GstVideoOverlayComposition* compositionOf(GstBuffer* buffer) {
  const GstVideoOverlayCompositionMeta* meta =
      gst_buffer_get_video_overlay_composition_meta(buffer);
  return meta ? meta->overlay : nullptr;
}

bool hasFeature(GstElement* sink) {
  const ObjectPtr<GstPad> pad(gst_element_get_static_pad(sink, "sink"));
  const CapsPtr caps(gst_pad_get_current_caps(pad.get()));
  return gst_caps_features_contains(gst_caps_get_features(caps.get(), 0),
                                    GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
}

TEST(SpotOverlay, DrawsTheSameColorInEveryFormat) {
  Harness harness("spotoverlay", kGrayCanvas);
  const CapsPtr caps(
      gst_pad_get_pad_template_caps(GST_PAD(harness.element("spotoverlay")->sinkpads->data)));
  const GValue* formats = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  const Scratch scratch;
  const std::string picture = scratch.write("swatch.ppm", "P3 1 1 255 200 120 40\n");
  const std::string rest =
      " ! " + kBare + "picture=" + picture +
      " ! videoconvert dither=none ! video/x-raw,format=RGBx ! appsink name=out max-buffers=1";
  ASSERT_GE(gst_value_list_get_size(formats), 20);
  for (guint index = 0; index < gst_value_list_get_size(formats); ++index) {
    const std::string format = g_value_get_string(gst_value_list_get_value(formats, index));
    SCOPED_TRACE(format);
    const bool yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(
        gst_video_format_get_info(gst_video_format_from_string(format.c_str())));
    Pipeline pipeline(canvasSource("pattern=black", videoCaps(kCanvas, format.c_str()) +
                                                        (yuv ? ",colorimetry=bt709" : "")) +
                      rest);
    attachScenes(pipeline, [](int) { return kOneFace; });
    pipeline.play();
    const SamplePtr sample = pipeline.pull("out");
    ASSERT_TRUE(sample) << pipeline.error();
    for (int channel = 0; channel < 3; ++channel) {
      const auto at = [&](int x) {
        return byteAt(gst_sample_get_buffer(sample.get()), 4 * (110 * kCanvas.width + x) + channel);
      };
      EXPECT_NEAR(at(130), format.starts_with("GRAY") ? 133 : 200 - 80 * channel, 4);
      EXPECT_EQ(at(90), at(0));
    }
  }
}

/// The luma in the middle of kOneFace, after `line` has drawn on a 10-bit frame of plain `luma`.
int drawnLuma(const std::string& line, const std::string& colorimetry, guint16 luma) {
  const std::string caps = videoCaps(kCanvas, "I420_10LE") + ",colorimetry=" + colorimetry;
  BufferPtr frame = blankBuffer(caps);
  const std::vector<guint16> plane(size_t(kCanvas.width) * kCanvas.height, luma);
  gst_buffer_fill(frame.get(), 0, plane.data(), sizeof luma * plane.size());
  Harness harness(line, caps);
  EXPECT_EQ(harness.push(std::move(frame), kOneFace), GST_FLOW_OK) << harness.error();
  gst_buffer_extract(harness.pull().get(), sizeof luma * (110 * kCanvas.width + 130), &luma,
                     sizeof luma);
  return luma;
}

TEST(Drawing, WhiteIsTheReferenceLevelOfHdr) {
  const Scratch scratch;
  const std::string picture = kBare + "picture=" + scratch.write("white.svg", kSquareSvg);
  const std::string light = "spoteffect effect=light lift=1 fade=0";
  for (const auto& [colorimetry, white] :
       {std::pair{"bt709", 940}, {"bt2100-hlg", 721}, {"bt2100-pq", 572}}) {
    SCOPED_TRACE(colorimetry);
    EXPECT_EQ(drawnLuma(picture, colorimetry, 0), white);
    EXPECT_EQ(drawnLuma("spoteffect effect=fill color=0xFFFFFF hold=0", colorimetry, 0), white);
    EXPECT_EQ(drawnLuma(light, colorimetry, white), white);
    EXPECT_EQ(drawnLuma(light, colorimetry, 940), 940);
    EXPECT_NEAR(drawnLuma(light, colorimetry, (64 + white) / 2), (64 + 3 * white) / 4.0, 1);
  }
}

TEST(SpotOverlay, DrawsABoxWithItsLabelAbove) {
  EXPECT_EQ(paintedBy("spotoverlay draw-labels=false"), (Box{101, 81, 58, 58}));
  EXPECT_LT(paintedBy("spotoverlay").y, 70);
}

TEST(SpotOverlay, WithNothingToDrawPassesTheSameMemory) {
  Scene scene = kOneFace;
  scene.objects[0].state = ObjectState::Tentative;
  for (const char* line : {"spotoverlay", "spoteffect effect=light dim=1",
                           "spoteffect hold=0 spare-ids=1", "spotclick"}) {
    Harness harness(line, kGrayCanvas);
    const BufferPtr shared = blankBuffer(kGrayCanvas);
    harness.push(BufferPtr(gst_buffer_copy(shared.get())), scene);
    EXPECT_EQ(gst_buffer_peek_memory(harness.pull().get(), 0),
              gst_buffer_peek_memory(shared.get(), 0))
        << line;
  }
}

TEST(SpotOverlay, NeverDrawsOnPixelsThatAnotherBranchShares) {
  Harness harness("spotoverlay", kGrayCanvas);
  const BufferPtr shared = blankBuffer(kGrayCanvas);
  harness.push(BufferPtr(gst_buffer_copy(shared.get())), kOneFace);
  EXPECT_FALSE(painted(harness.pull()).empty());
  EXPECT_TRUE(painted(shared).empty());
}

// https://github.com/norihiro/obs-face-tracker/issues/170
TEST(SpotOverlay, StaysOnTheChosenIdAndMovesWhenTold) {
  Harness harness("spotoverlay draw-labels=false ids=2", kGrayCanvas);
  const auto crossing = [](int x) {
    return sceneWith({faceAt({float(x), 50, 40, 40}, 1), faceAt({float(200 - x), 60, 40, 40}, 2)});
  };
  for (int x = 0; x <= 200; x += 25)
    EXPECT_EQ(painted(through(harness, crossing(x))), (Box{201 - x, 61, 38, 38}));
  harness.set("spotoverlay", "ids", "1");
  EXPECT_EQ(painted(through(harness, crossing(0))), (Box{1, 51, 38, 38}));
}

TEST(SpotOverlay, WarnsOfBoxesForAnotherFrameSizeAndDrawsNone) {
  Harness harness("spotoverlay", kGrayCanvas);
  Scene scene = kOneFace;
  scene.size = {640, 480};
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_TRUE(painted(through(harness, scene)).empty());
  EXPECT_THAT(harness.warnings(), ElementsAre(HasSubstr("another size")));
}

TEST(SpotOverlay, ACaptionIsTextInAnyScriptAndNeverMarkup) {
  const auto widthOf = [](const std::string& label) {
    Scene scene = kOneFace;
    scene.objects[0].label = label;
    const Box box = paintedBy(kBare + "caption={label} caption-background=0", scene);
    EXPECT_EQ(intersection(box, Box::of(kCanvas).grown(-8, -8)), box) << label;
    return box.width;
  };
  EXPECT_GT(widthOf("<b>i</b>"), 4 * widthOf("i"));
  for (const char* text : {"<b>\"-->&", "Ζωή", "שלום", "مرحبا", "\xFF\xFE"})
    EXPECT_GT(widthOf(text), 10) << text;
  EXPECT_GT(widthOf(std::string(100'000, 'w')), 150);
  EXPECT_GT(widthOf("top" + std::string(900, '\n')), 10);
}

TEST(SpotOverlay, PinsPngAndSvgFiles) {
  const Scratch scratch;
  ASSERT_TRUE(Pipeline("videotestsrc pattern=white num-buffers=1 ! video/x-raw,width=8,height=4 ! "
                       "pngenc ! filesink location=" +
                       scratch.path("a.png"))
                  .run());
  for (const std::string& path :
       {scratch.path("a.png"), scratch.write("é b.svg", kSquareSvg),
        scratch.write("comment.svg",
                      "<?xml version=\"1.0\"?><!--" + std::string(9000, 'x') + "-->" + kSquareSvg),
        scratch.write("bom.SVG", "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n" + kSquareSvg)})
    EXPECT_EQ(paintedBy(kBare + "picture=" + quoted(path)), (Box{100, 95, 60, 30})) << path;
}

TEST(SpotOverlay, RefusesABadPictureOrListByName) {
  const Scratch scratch;
  for (const std::string& path :
       {scratch.path("missing.png"), scratch.folder(), scratch.write("empty.png", ""),
        scratch.write("empty.svg", ""), scratch.write("words.svg", "words"),
        scratch.write("words.png", "not a picture"),
        scratch.write("cut.svg", kSquareSvg.substr(0, 70)),
        scratch.write("cut.png", readFile(samplePath("pic1.png")).substr(0, 900)),
        scratch.write("vast.ppm", "P6 20000 20000 255\nabc")})
    EXPECT_THAT([&] { paintedBy("spotoverlay picture=" + path); },
                ThrowsMessage<std::exception>(AllOf(HasSubstr("picture: "), HasSubstr(path))));
  for (const std::string element : {"spotoverlay", "spoteffect", "spotclick"})
    EXPECT_THAT([&] { paintedBy(element + " ids=one"); },
                ThrowsMessage<std::exception>(HasSubstr("ids: \"one\" is not an id")));
}

TEST(SpotOverlay, AttachesToASinkThatComposites) {
  const std::string overlays = " ! spotoverlay caption=Ada ! queue ! spotoverlay draw-boxes=false";
  std::array<BufferPtr, 2> frames;
  for (const bool composites : {false, true}) {
    Pipeline pipeline(canvasSource("pattern=black num-buffers=1", videoCaps(kCanvas, "BGRx")) +
                      overlays +
                      (composites ? " ! fakevideosink name=out" : " ! fakesink name=out"));
    attachScenes(pipeline, [](int) { return kOneFace; });
    pipeline.onBuffer(
        "out", [&](GstBuffer* buffer) { frames[composites].reset(gst_buffer_copy_deep(buffer)); });
    ASSERT_TRUE(pipeline.run()) << pipeline.error();
    EXPECT_EQ(hasFeature(pipeline["out"]), composites);
    EXPECT_EQ(compositionOf(frames[composites].get()) != nullptr, composites);
  }
}

TEST(SpotOverlay, TheCompositionLooksLikeTheBlend) {
  const std::string caps = videoCaps(kCanvas, "RGB");
  Harness blending("spotoverlay caption=Ada", caps);
  Harness attaching(
      "spotoverlay ! capsfilter "
      "caps=\"video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition)\" ! " +
          kBare + "caption=Ada",
      caps);
  blending.push(blankBuffer(caps), kOneFace);
  attaching.push(blankBuffer(caps), kOneFace);
  const BufferPtr blended = blending.pull();
  const BufferPtr attached = attaching.pull();
  ASSERT_TRUE(attached) << attaching.error();
  EXPECT_EQ(byteAt(attached.get(), 3 * (81 * kCanvas.width + 130)), 0);

  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGB, kCanvas.width, kCanvas.height);
  GstVideoFrame frame;
  ASSERT_TRUE(gst_video_frame_map(&frame, &info, attached.get(), GST_MAP_READWRITE));
  ASSERT_TRUE(compositionOf(attached.get()));
  gst_video_overlay_composition_blend(compositionOf(attached.get()), &frame);
  gst_video_frame_unmap(&frame);
  for (size_t byte = 0; byte < info.size; ++byte)
    ASSERT_NEAR(byteAt(attached.get(), byte), byteAt(blended.get(), byte), 3) << byte;
}

TEST(SpotOverlay, FollowsDownstreamWhenItStartsToComposite) {
  Harness harness("spotoverlay", kGrayCanvas);
  EXPECT_FALSE(compositionOf(through(harness, kOneFace).get()));
  gst_harness_add_propose_allocation_meta(harness.get(),
                                          GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
  gst_harness_push_upstream_event(harness.get(), gst_event_new_reconfigure());
  for (int frame = 0; frame < 3; ++frame) {
    const BufferPtr output = through(harness, kOneFace);
    EXPECT_TRUE(compositionOf(output.get()));
    EXPECT_TRUE(painted(output).empty());
  }
}

TEST(SpotOverlay, DrawsWithinTheCropOfAFrame) {
  Harness harness("spotoverlay draw-labels=false", kGrayCanvas);
  BufferPtr buffer = blankBuffer(kGrayCanvas);
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
  crop->x = 30;
  crop->y = 20;
  crop->width = crop->height = 150;
  Scene scene = kOneFace;
  scene.size = {150, 150};
  harness.push(std::move(buffer), scene);
  EXPECT_EQ(painted(harness.pull()), (Box{131, 101, 48, 58}));
}

TEST(SpotOverlay, OutlinesTenThousandObjects) {
  Scene scene = sceneWith({});
  for (int index = 0; index < 10'000; ++index)
    scene.objects.push_back(faceAt(toFloat({index % 100 * 3, index / 100 * 2, 20, 20}), index + 1));
  const Box box = paintedBy("spotoverlay", scene);
  EXPECT_EQ(box.bottom(), 217);
}

}  // namespace
}  // namespace spot::test
