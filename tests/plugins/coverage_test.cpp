// SPDX-License-Identifier: LGPL-2.1-or-later
// Whole chains that end in spoteffect: what was not searched is never shown, and what was, runs.
#include <gmock/gmock.h>

#include "network_detector/network.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr Size kSize{480, 272};
constexpr BoxF kFace{200, 90, 44, 44};
/// spotter's cascades and spread search, on the calling thread.
const std::string kSpread =
    "spotbackground ! spotdetect close-look=true search-period=320000000 "
    "cascades=frontalface_alt2 ! spottrack";
const std::string kFill = " ! spoteffect effect=fill color=0xFFFFFF shape=box";

std::vector<BufferPtr> outputOf(Harness& harness) {
  harness.end();
  std::vector<BufferPtr> frames;
  while (BufferPtr frame = harness.pull())
    frames.push_back(std::move(frame));
  return frames;
}

/// Whether `box` is all white in an I420 frame of `size`.
bool hidden(const BufferPtr& frame, const BoxF& box, Size size = kSize) {
  const Box area = rounded(box);
  std::vector<guint8> row(area.width);
  for (int y = area.y; y < area.bottom(); ++y) {
    gst_buffer_extract(frame.get(), y * GST_ROUND_UP_4(size.width) + area.x, row.data(),
                       row.size());
    if (std::ranges::min(row) < 235)
      return false;
  }
  return true;
}

std::string linesFor(int frames) {
  std::string lines;
  for (int frame = 0; frame < frames; ++frame)
    lines += R"({"frame":)" + std::to_string(frame) + R"(,"objects":[]})" + "\n";
  return lines;
}

/// In each phase of the search, shows `last` for the one frame before a cut.
void expectHiddenBeforeACut(const std::string& line, const OwnedFrame& last, const BoxF& face,
                            Size output) {
  const Size size = last.size();
  Scene cut;
  cut.size = size;
  cut.cut = true;
  for (int before = 8; before < 16; ++before) {
    Harness harness(line, videoCaps(size));
    for (int frame = 0; frame < before; ++frame)
      harness.push(toBuffer(OwnedFrame(size)));
    harness.push(toBuffer(last));
    harness.push(toBuffer(OwnedFrame(size)), cut);
    const std::vector<BufferPtr> frames = outputOf(harness);
    ASSERT_THAT(frames, SizeIs(before + 2)) << harness.error();
    EXPECT_TRUE(hidden(frames[before], rescaled(face, size, output), output)) << before;
    EXPECT_THAT(harness.warnings(), IsEmpty());
  }
}

TEST(Coverage, AFileDoesNotVouchForTheDetectorBeforeIt) {
  const Scratch scratch;
  const std::string file = quoted(scratch.write("empty.jsonl", linesFor(20)));
  expectHiddenBeforeACut(kSpread + " ! spotimport location=" + file + kFill, staged(kSize, {kFace}),
                         kFace, kSize);
}

TEST(Coverage, TheNetworkFinishesItsSearchToo) {
  if (!network_detector::modelsPresent("face"))
    GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  for (const Size scaled : {kSize, Size{120, 68}}) {
    expectHiddenBeforeACut(
        "spotbackground ! spotdetect networks=face min-size=16 search-period=360000000 ! spottrack "
        "! "
        "videoscale ! "
        "capsfilter caps=" +
            videoCaps(scaled) + kFill,
        staged(kSize, {kFace}), kFace, scaled);
  }
}

TEST(Coverage, APartIsSearchedForAtTheEndOfAShot) {
  constexpr BoxF kHead{180, 70, 120, 120};
  expectHiddenBeforeACut(
      "spotdetect cascades=head=frontalface_alt2,eye:in=head search-period=320000000" + kFill +
          " labels=eye",
      staged(kSize, {kHead}), boxAround({215, 115}, 8, 8), kSize);
}

TEST(Coverage, AFaceThatAScalerShrinksIsStillFound) {
  for (const Size scaled : {Size{120, 68}, Size{360, 204}}) {
    const std::string scaler = " ! videoscale ! capsfilter caps=" + videoCaps(scaled) + kFill;
    expectHiddenBeforeACut(kSpread + scaler, staged(kSize, {kFace}), kFace, scaled);
  }
}

TEST(Coverage, HundredsOfFacesAreAllHidden) {
  constexpr Size kLarge{1080, 1080};
  std::vector<BoxF> faces;
  faces.reserve(324);
  for (int i = 0; i < 324; ++i)
    faces.push_back(toFloat({i % 18 * 60 + 10, i / 18 * 60 + 10, 40, 40}));
  Harness harness(
      "spotdetect close-look=true cascades=frontalface_alt2,frontalface_alt:both ! spottrack" +
          kFill,
      videoCaps(kLarge));
  harness.push(toBuffer(staged(kLarge, faces)));
  const std::vector<BufferPtr> frames = outputOf(harness);
  ASSERT_THAT(frames, SizeIs(1));
  EXPECT_THAT(harness.warnings(), IsEmpty());
  EXPECT_EQ(std::ranges::count_if(
                faces, [&](const BoxF& face) { return hidden(frames[0], face, kLarge); }),
            324);
}

TEST(Coverage, AFaceShownOnlyDuringAStallIsHiddenWithTheWholeFrame) {
  const OwnedFrame face = staged(kSize, {kFace});
  constexpr int kStallsAt = 12;
  for (const Duration stall : {300ms, 380ms, 450ms}) {
    Harness harness(kSpread + kFill, videoCaps(kSize));
    gst_harness_set_live(harness.get(), TRUE);
    const auto inStall = [&](int frame) {
      return frame >= kStallsAt && (frame - kStallsAt) * 40ms < stall;
    };
    for (int frame = 0; frame < 50; ++frame) {
      const Duration now = inStall(frame) ? kStallsAt * 40ms + stall : frame * 40ms;
      gst_harness_set_time(harness.get(), now.count());
      harness.push(toBuffer(inStall(frame) ? face : OwnedFrame(kSize)));
    }
    const std::vector<BufferPtr> frames = outputOf(harness);
    ASSERT_THAT(frames, SizeIs(50));
    for (int frame = 0; frame < 50; ++frame) {
      EXPECT_TRUE(!inStall(frame) || hidden(frames[frame], kFace)) << frame;
      // The last frames of the stall are only a little late, and are searched.
      const bool skipped = inStall(frame + 4) && inStall(frame);
      if (skipped || frame < 4 || frame > 40) {
        EXPECT_EQ(hidden(frames[frame], BoxF::of(kSize)), skipped) << frame;
      }
    }
    EXPECT_THAT(harness.warnings(), testing::ElementsAre(HasSubstr("fell behind")));
  }
}

TEST(Coverage, ADetectorThatRunsOnceASecondNeedsThatLongAHold) {
  constexpr int kEntersAt = 52;
  const auto play = [](Harness& harness) {
    for (int frame = 0; frame <= 75; ++frame) {
      BufferPtr buffer = toBuffer(OwnedFrame(kSize));
      if (frame % 25 == 0)
        gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 10, 10, 20, 20);
      if (frame == 75)
        gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 200, 90, 44, 44);
      if (harness.push(std::move(buffer)) != GST_FLOW_OK)
        break;
    }
    return outputOf(harness);
  };
  Harness brief("spottrack" + kFill, videoCaps(kSize));
  EXPECT_THAT(play(brief), SizeIs(1));
  EXPECT_THAT(brief.error(), HasSubstr("hold=1500000000"));

  Harness patient("spottrack" + kFill + " hold=1500000000", videoCaps(kSize));
  const std::vector<BufferPtr> frames = play(patient);
  ASSERT_THAT(frames, SizeIs(76)) << patient.error();
  for (int frame = kEntersAt; frame <= 75; ++frame)
    EXPECT_TRUE(hidden(frames[frame], kFace)) << frame;
}

/// The error, or nothing if all of two seconds without a face came out as they went in.
std::string faultOf(const std::string& line) {
  Harness harness(line, videoCaps(kSize));
  for (int frame = 0; frame < 50 && harness.push(toBuffer(OwnedFrame(kSize))) == GST_FLOW_OK;)
    ++frame;
  const std::vector<BufferPtr> frames = outputOf(harness);
  if (harness.error().empty()) {
    EXPECT_THAT(frames, SizeIs(50));
    EXPECT_THAT(harness.warnings(), IsEmpty());
  }
  return harness.error();
}

TEST(Coverage, StockFacedetectMayBeginWithNoFace) {
  initGStreamer();
  if (!ObjectPtr<GstElementFactory>(gst_element_factory_find("facedetect")))
    GTEST_SKIP() << "GStreamer's OpenCV plugin is not installed";
  EXPECT_EQ(faultOf("videoconvert ! facedetect display=false ! spottrack" + kFill), "");
}

TEST(Coverage, AUsersTargetNeedsNoDetector) {
  EXPECT_EQ(faultOf("spotbackground ! spottrack box=9,9,40,40" + kFill), "");
}

TEST(Coverage, AFileWithOneLineOnlyAddsToTheDetector) {
  const Scratch scratch;
  const std::string file = quoted(scratch.write("one.jsonl", linesFor(1)));
  EXPECT_EQ(faultOf("spotimport location=" + file + " ! " + kSpread + kFill), "");
}

TEST(Coverage, WhatNothingSearchesForIsAnError) {
  EXPECT_THAT(faultOf("spottrack" + kFill), HasSubstr("Nothing upstream searches for objects"));
  EXPECT_THAT(faultOf(kSpread + kFill + " labels=faces"),
              HasSubstr("Nothing upstream searches for \"faces\""));
}

}  // namespace
}  // namespace spot::test
