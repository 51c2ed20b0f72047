// SPDX-License-Identifier: LGPL-2.1-or-later
// spotframe as an element: pixels, caps, metas, events and what follows it.
#include <gmock/gmock.h>
#include <gst/video/navigation.h>

#include "base/hiding_query.h"
#include "base/zones_meta.h"
#include "every_format.h"
#include "made_up_objects.h"
#include "support/files.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

const Object kRight = faceAt({230, 60, 40, 50});
const Object kLeft = faceAt({50, 60, 40, 50}, 2);

Box cropOf(const BufferPtr& buffer) {
  return readScene(buffer.get()).value_or(Scene{}).crop.value_or(Box{});
}

VideoFormat outputOf(const Harness& harness) {
  VideoFormat format;
  gst_video_info_from_caps(&format.info,
                           CapsPtr(gst_pad_get_current_caps(harness.get()->sinkpad)).get());
  return format;
}

std::vector<BufferPtr> rest(Harness& harness) {
  harness.end();
  std::vector<BufferPtr> outputs;
  while (BufferPtr output = harness.pull())
    outputs.push_back(std::move(output));
  return outputs;
}

BufferPtr noise(const std::string& caps) {
  BufferPtr buffer = blankBuffer(caps);
  std::vector<guint8> bytes(gst_buffer_get_size(buffer.get()));
  std::ranges::generate(
      bytes, [state = 1U]() mutable { return (state = state * 1664525 + 1013904223) >> 24; });
  gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
  return buffer;
}

/// The four components of each pixel of `box`, as GStreamer itself unpacks them.
std::vector<guint8> unpacked(const BufferPtr& buffer, const GstVideoInfo& info, const Box& box) {
  GstVideoFrame frame;
  EXPECT_TRUE(gst_video_frame_map(&frame, &info, buffer.get(), GST_MAP_READ));
  const size_t bytes = info.finfo->bits > 8 ? 8 : 4;
  const auto flags = GST_VIDEO_INFO_IS_INTERLACED(&info) ? GST_VIDEO_PACK_FLAG_INTERLACED
                                                         : GST_VIDEO_PACK_FLAG_NONE;
  std::vector<guint8> row(bytes * (frame.info.width + 8)), pixels;
  for (int y = box.y; y < box.bottom(); ++y) {
    info.finfo->unpack_func(info.finfo, flags, row.data(), frame.data, frame.info.stride, 0, y,
                            frame.info.width);
    pixels.insert(pixels.end(), &row[bytes * box.x], &row[bytes * box.right()]);
  }
  gst_video_frame_unmap(&frame);
  return pixels;
}

GstVideoInfo infoOf(const std::string& caps) {
  GstVideoInfo info;
  gst_video_info_from_caps(&info, CapsPtr(gst_caps_from_string(caps.c_str())).get());
  return info;
}

TEST(Frame, TheOutputIsTheWindowsOwnSamplesInEveryFormat) {
  for (const std::string& format : everyFormat()) {
    const bool mayInterlace = format != "YUV9" && format != "YVU9";
    for (const std::string more : {"", mayInterlace ? ",interlace-mode=interleaved" : ""}) {
      const std::string caps = videoCaps(kCanvas, format.c_str()) + more;
      Harness harness("spotframe zoom=1.5 look-ahead=0", caps);
      for (const float x : {100.F, 105.F, 109.F, 114.F, 300.F}) {
        Scene scene = sceneWith({faceAt({x, x * 0.7F, 20, 20})});
        scene.cut = true;
        ASSERT_EQ(harness.push(noise(caps), scene), GST_FLOW_OK) << caps << harness.error();
        const BufferPtr output = harness.pull();
        const VideoFormat cropped = outputOf(harness);
        ASSERT_EQ(cropped.size(), (Size{90, 160}));
        ASSERT_TRUE(cropOf(output).contains(scene.objects[0].box.center()));
        ASSERT_TRUE(unpacked(output, cropped.info, Box::of(cropped.size())) ==
                    unpacked(noise(caps), infoOf(caps), cropOf(output)))
            << caps << " at " << x;
      }
    }
  }
}

TEST(Frame, TinyAndOddFramesPass) {
  for (const std::string& format : everyFormat()) {
    for (const Size size : {Size{1, 1}, Size{3, 2}, Size{67, 45}}) {
      const std::string caps = videoCaps(size, format.c_str());
      Harness harness("spottrack box=0,0,9,9 ! spotframe", caps);
      EXPECT_EQ(harness.push(blankBuffer(caps)), GST_FLOW_OK) << caps << harness.error();
      EXPECT_EQ(rest(harness).size(), 1) << caps;
    }
  }
}

TEST(Frame, ACropMetaIsTheFrame) {
  const std::string stored = videoCaps({400, 300});
  Harness harness("spotframe look-ahead=0", videoCaps(kCanvas));
  BufferPtr input = noise(stored);
  gst_buffer_add_video_meta(input.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_I420, 400,
                            300);
  GstVideoCropMeta* meta = gst_buffer_add_video_crop_meta(input.get());
  *meta = {meta->meta, 30, 20, 320, 240};
  harness.push(std::move(input), sceneWith({kRight}));
  const BufferPtr output = harness.pull();
  const Box crop = cropOf(output);
  EXPECT_FALSE(gst_buffer_get_video_crop_meta(output.get()));
  EXPECT_TRUE(unpacked(output, outputOf(harness).info, {0, 0, 136, 240}) ==
              unpacked(noise(stored), infoOf(stored), {crop.x + 30, 20, 136, 240}));
}

TEST(Frame, ARotationTagTurnsTheWindowAfterTheFramesThatAreHeld) {
  Harness harness("spotframe aspect=1/2", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  gst_harness_push_event(harness.get(), gst_event_new_tag(gst_tag_list_new(
                                            GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  const std::vector<BufferPtr> outputs = rest(harness);
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(gst_buffer_get_size(outputs[0].get()), 120 * 240);
  EXPECT_EQ(outputOf(harness).size(), (Size{320, 160}));
  EXPECT_NEAR(cropOf(outputs[1]).center().y, 85, 3);
}

TEST(Frame, APhonesVideoHasItsFinalSizeFromTheFirstCaps) {
  const std::string phone = canvasSource("num-buffers=2") +
                            " ! taginject tags=image-orientation=rotate-90 ! jpegenc ! jpegdec";
  EXPECT_EQ(scenesOf(phone + " ! spotframe aspect=1/2 ! video/x-raw,width=320,height=160").size(),
            2);
}

TEST(Frame, ALabelThatNothingSearchesForIsWarnedOf) {
  Harness harness("spotframe labels=faces", kGrayCanvas);
  Scene scene = sceneWith({kRight});
  scene.coverage = {{LabelCoverage::whole("face", kCanvas)}};
  harness.push(blankBuffer(kGrayCanvas), scene);
  EXPECT_THAT(harness.warnings().at(0), HasSubstr("searches for \"faces\""));
}

TEST(Frame, ItCutsWithTheProgrammeAndAtASeek) {
  Harness harness("spotframe", kGrayCanvas);
  for (int frame = 0; frame < 20; ++frame) {
    Scene scene = sceneWith({frame < 10 ? kRight : kLeft});
    scene.cut = frame == 10;
    harness.push(blankBuffer(kGrayCanvas), scene);
  }
  for (int frame = 0; frame < 10; ++frame)
    EXPECT_NEAR(cropOf(harness.pull()).center().x, 250, 3);
  harness.seek(5s);
  harness.push(blankBuffer(kGrayCanvas), sceneWith({faceAt({140, 60, 40, 50})}));
  const std::vector<BufferPtr> outputs = rest(harness);
  ASSERT_EQ(outputs.size(), 1);
  EXPECT_NEAR(cropOf(outputs[0]).center().x, 160, 1);
}

TEST(Frame, WhatItHoldsCountsInLatency) {
  for (const auto& [line, latency] :
       {std::pair("spotframe", 1000ms),
        {"spotframe look-ahead=0", 0ms},
        {"spotframe look-ahead=200000000 ! spoteffect hold=400000000", 1000ms}}) {
    Harness harness(line, kGrayCanvas);
    gst_harness_set_live(harness.get(), TRUE);
    EXPECT_EQ(Duration(gst_harness_query_latency(harness.get())), latency) << line;
    int held = 0;
    for (; harness.push(blankBuffer(kGrayCanvas), sceneWith({})) == GST_FLOW_OK && !harness.pull();)
      ++held;
    EXPECT_EQ(held * 40ms, latency) << line;
  }
}

TEST(Frame, ObjectsAndOtherMetasGoOnInTheWindowsCoordinates) {
  Harness harness("spotframe look-ahead=0 ids=1", kGrayCanvas);
  Scene scene = sceneWith({kLeft, kRight});
  scene.objects[1].landmarks.emplace().fill({250, 80});
  scene.coverage = {{LabelCoverage::whole("face", kCanvas)}};
  BufferPtr input = blankBuffer(kGrayCanvas);
  gst_buffer_add_video_region_of_interest_meta(input.get(), "logo", 300, 10, 20, 20)->id = 7;
  gst_buffer_add_video_region_of_interest_meta(input.get(), "clock", 0, 10, 20, 20);
  gst_buffer_add_video_bar_meta(input.get(), 0, TRUE, 10, 230);
  gst_buffer_add_video_time_code_meta_full(input.get(), 25, 1, nullptr, {}, 1, 2, 3, 4, 0);
  harness.push(std::move(input), scene);

  const BufferPtr output = harness.pull();
  const Scene cropped = readScene(output.get()).value_or(Scene{});
  const int left = cropOf(output).x;
  ASSERT_EQ(cropped.objects.size(), 1);
  EXPECT_EQ(cropped.objects[0].box, toFloat({230 - left, 60, 40, 50}));
  EXPECT_EQ(cropped.objects[0].landmarks.value_or(Landmarks{})[0], (PointF{float(250 - left), 80}));
  EXPECT_EQ(cropped.coverage, (Coverage{{LabelCoverage::whole("face", {136, 240})}}));
  const std::vector<Object> foreign = readForeignObjects(output.get());
  ASSERT_EQ(foreign.size(), 1);
  EXPECT_EQ(foreign[0].box.x, 300 - left);
  EXPECT_TRUE(gst_buffer_get_video_region_of_interest_meta_id(output.get(), 7));
  EXPECT_TRUE(gst_buffer_get_video_time_code_meta(output.get()));
  EXPECT_FALSE(gst_buffer_get_video_bar_meta(output.get()));
}

TEST(Frame, ZonesMoveAndKeepTheirCounts) {
  Harness harness("spotzones zones=door:200,0,300,0,300,200,200,200 ! spotframe look-ahead=0",
                  kGrayCanvas);
  BufferPtr output;
  for (int frame = 0; frame < 25; ++frame, output = harness.pull())
    harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  const zones::Report report = readZones(output.get()).value_or(zones::Report{});
  EXPECT_EQ(report.size, (Size{136, 240}));
  EXPECT_EQ(report.rules.at(0).points.at(0).x, 200 - cropOf(output).x);
  EXPECT_EQ(report.rules.at(0).occupants.size(), 1);
}

TEST(Frame, GraphicsThatWereAttachedMoveWithTheWindow) {
  Harness harness("spotoverlay draw-labels=false ! spotframe look-ahead=0",
                  "video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition)" +
                      kGrayCanvas.substr(kGrayCanvas.find(',')));
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  const BufferPtr output = harness.pull();
  const auto* meta = gst_buffer_get_video_overlay_composition_meta(output.get());
  ASSERT_TRUE(meta);
  gint x = 0;
  gst_video_overlay_rectangle_get_render_rectangle(
      gst_video_overlay_composition_get_rectangle(meta->overlay, 0), &x, nullptr, nullptr, nullptr);
  EXPECT_EQ(x, 230 - cropOf(output).x);
}

/// Expects `face` to be painted over wherever a window shows it, and returns how often one does.
int expectHidden(const std::vector<BufferPtr>& outputs, const Box& face, size_t from) {
  int shown = 0;
  for (size_t frame = from; frame < outputs.size(); ++frame) {
    const Box crop = cropOf(outputs[frame]);
    const Box part = intersection(face, crop);
    int clear = 0;
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < part.right(); ++x)
        clear += byteAt(outputs[frame].get(), (y - crop.y) * crop.width + x - crop.x) == 0;
    }
    EXPECT_EQ(clear, 0) << "frame " << frame;
    shown += !part.empty();
  }
  return shown;
}

TEST(Frame, AFaceThatIsFoundOnlyOnceTheWindowHasLeftItIsHidden) {
  const Scratch scratch;
  std::string plan;
  for (int frame = 0; frame < 40; ++frame) {
    plan += R"({"frame":)" + std::to_string(frame) + R"(,"objects":[{"x":)" +
            std::to_string(std::clamp(frame - 16, 0, 4) * 40) +
            R"(,"y":0,"width":136,"height":240}]})"
            "\n";
  }
  Harness harness("spotframe pass=second plan=" + quoted(scratch.write("plan", plan)) +
                      " ! spoteffect effect=fill color=0xFFFFFF",
                  kGrayCanvas);
  for (int frame = 0; frame < 40; ++frame)
    harness.push(blankBuffer(kGrayCanvas),
                 sceneWith(std::vector<Object>(frame >= 22, kLeft), frame < 39 ? 320ms : 0ms));
  EXPECT_EQ(expectHidden(rest(harness), rounded(kLeft.box), 14), 5);
  EXPECT_THAT(harness.warnings(), IsEmpty());
}

TEST(Frame, AFaceWhoseBoxEndsJustOutsideTheWindowIsHidden) {
  Harness harness("spotframe labels=car ! spoteffect effect=fill color=0xFFFFFF", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  const std::vector<BufferPtr> outputs = rest(harness);
  EXPECT_EQ(expectHidden(outputs, rounded(kRight.box).grown(6, 0), 0), 1);
  EXPECT_THAT(confirmedIn(readScene(outputs.at(0).get()).value_or(Scene{})), IsEmpty());
}

TEST(Frame, AFrameThatWasNotAnalysedIsCenteredAndStaysUnanalysed) {
  Harness harness("spotframe look-ahead=0 ! spoteffect", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas));
  EXPECT_THAT(rest(harness), IsEmpty());
  EXPECT_THAT(harness.warnings().at(0), HasSubstr("no objects meta"));
  EXPECT_THAT(harness.error(), HasSubstr("Cannot hide anything"));
}

TEST(Frame, TheHidingAndNamesQueriesPassThrough) {
  const Scratch scratch;
  const std::string tracks = scratch.write(
      "tracks",
      R"({"frame":0,"objects":[{"id":1,"name":"Ann","x":9,"y":9,"width":20,"height":20}]})"
      "\n");
  Harness harness("spotimport location=" + quoted(tracks) +
                      " ! spotframe names=Ann ! spoteffect spare-names=Ann",
                  kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas));
  EXPECT_EQ(cropOf(rest(harness).at(0)).x, 0);
  EXPECT_EQ(hidingNeedsDownstream(harness.get()->srcpad), HidingNeeds());
}

TEST(Frame, ClicksAndTargetsGoUpstreamInTheInputsPixels) {
  Harness harness("spottrack ! spotclick ! spotframe look-ahead=0 ! spotclick start-tracks=true",
                  kGrayCanvas);
  for (int frame = 0; frame < 2; ++frame)
    harness.push(noise(kGrayCanvas), sceneWith({}));
  ASSERT_EQ(cropOf(harness.pull()).x, 92);
  gst_harness_push_upstream_event(harness.get(),
                                  gst_navigation_event_new_mouse_button_press(1, 20, 30, {}));
  gst_harness_push_upstream_event(harness.get(),
                                  gst_navigation_event_new_mouse_button_release(1, 60, 90, {}));
  EventPtr event;
  while ((event = EventPtr(gst_harness_try_pull_upstream_event(harness.get()))) &&
         GST_EVENT_TYPE(event.get()) != GST_EVENT_NAVIGATION) {
  }
  gdouble x = 0, y = 0;
  ASSERT_TRUE(event && gst_navigation_event_get_coordinates(event.get(), &x, &y));
  EXPECT_EQ(x, 112);
  harness.pull();
  const Scene scene = harness.analyse(noise(kGrayCanvas), sceneWith({}));
  ASSERT_EQ(scene.objects.size(), 1);
  EXPECT_NEAR(scene.objects[0].box.x + float(scene.crop.value_or(Box{}).x), 112, 1);
}

TEST(Frame, TwoPassesAreRightForAFaceThatComesAfterTheLookAhead) {
  const Scratch scratch;
  const std::string plan = " plan=" + quoted(scratch.path("plan"));
  std::vector<Box> crops;
  for (const char* line : {"spotframe pass=first", "spotframe pass=second"}) {
    Harness harness(line + plan, kGrayCanvas);
    for (int frame = 0; frame < 80; ++frame)
      harness.push(blankBuffer(kGrayCanvas), sceneWith(std::vector<Object>(frame >= 40, kRight)));
    crops.clear();
    std::ranges::transform(rest(harness), std::back_inserter(crops), cropOf);
    EXPECT_THAT(harness.warnings(), IsEmpty());
  }
  ASSERT_EQ(crops.size(), 80);
  EXPECT_THAT(crops, Each(crops[0]));
  EXPECT_NEAR(crops[0].center().x, 250, 3);
  EXPECT_THAT(readFile(scratch.path("plan")),
              HasSubstr(R"("crop":{"x":)" + std::to_string(crops[0].x)));
}

TEST(Frame, BadSettingsAreErrorsThatNameTheRemedy) {
  for (const auto& [line, remedy] :
       {std::pair("spotframe aspect=tall", "as in 9/16"),
        {"spotframe pass=first", "Set plan"},
        {"spotframe pass=first plan=/nowhere/plan", "can be written"},
        {"spotframe names=Ann", "spotidentify"},
        {"spotframe ! video/x-raw,width=1080,height=1920", "Put videoscale"}}) {
    Pipeline pipeline(canvasSource("num-buffers=1") + " ! " + line + " ! fakesink");
    EXPECT_FALSE(pipeline.run());
    EXPECT_THAT(pipeline.error(), HasSubstr(remedy));
  }
}

TEST(Frame, TheAspectCanChangeWhilePlaying) {
  Harness harness("spotframe", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  harness.set("spotframe", "aspect", "1:1");
  harness.push(blankBuffer(kGrayCanvas), sceneWith({kRight}));
  const std::vector<BufferPtr> outputs = rest(harness);
  EXPECT_EQ(cropOf(outputs.at(0)).width, 136);
  EXPECT_EQ(cropOf(outputs.at(1)), (Box{80, 0, 240, 240}));
}

}  // namespace
}  // namespace spot::test
