// SPDX-License-Identifier: LGPL-2.1-or-later
// spotexport and spotimport in pipelines.
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/harness.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr Size kSize{320, 180};

class TrackFiles : public testing::Test {
 protected:
  static std::string video(int frames, const std::string& more = "") {
    return "videotestsrc pattern=black num-buffers=" + std::to_string(frames) + " " + more + " ! " +
           videoCaps(kSize) + " ! ";
  }

  std::string importing(const std::string& text) {
    return "spotimport location=" + test::quoted(scratch_.write("in put é", text)) + " ";
  }

  /// What `line` writes to a file.
  std::string output(const std::string& line) {
    Pipeline pipeline(line + " ! filesink location=" + scratch_.path("out"));
    EXPECT_TRUE(pipeline.run()) << pipeline.error();
    warnings_ = pipeline.warnings();
    return readFile(scratch_.path("out"));
  }

  static std::string errorOf(const std::string& line) {
    Pipeline pipeline(line);
    pipeline.run();
    return pipeline.error();
  }

  static BufferPtr blank() { return blankBuffer(videoCaps(kSize)); }

  /// One MOT row for each frame, whose id is its number from 1.
  static std::string numberedRows(int frames) {
    std::string rows;
    for (int frame = 1; frame <= frames; ++frame)
      rows += std::to_string(frame) + "," + std::to_string(frame) + ",11,21,30,40,1,-1,-1,-1\n";
    return rows;
  }

  const std::string version1_ = readFile(sourcePath("tests/data/version-1.jsonl"));
  Scratch scratch_;
  std::vector<std::string> warnings_;
};

TEST_F(TrackFiles, ImportThenExportGivesTheSameBytes) {
  const std::string stamper = "timecodestamper set-internal-timecode=10:00:00:00 ! ";
  const std::string exporter = "! spotexport unconfirmed=true source=studio start-time=";
  EXPECT_EQ(
      output(video(4) + stamper + importing(version1_) + exporter + "2027-01-02T08:00:00+01:00"),
      version1_);
  EXPECT_EQ(output(video(9) + importing(numberedRows(7)) + "! spotexport format=mot"),
            numberedRows(7));
}

TEST_F(TrackFiles, RealTracksSurviveTheRoundTrip) {
  const std::string clip = decoded(samplePath("Megamind.avi")) + " ! ";
  const std::string first = output(clip + "spotter ! spotexport unconfirmed=true");
  EXPECT_THAT(first, testing::AllOf(HasSubstr(R"("id":2)"), HasSubstr(R"("cut":true)")));
  EXPECT_TRUE(output(clip + importing(first) + "! spotexport unconfirmed=true") == first);
}

TEST_F(TrackFiles, AnExportForRedactionReplaysToTheSameScenes) {
  const std::string clip = decoded(samplePath("Megamind.avi")) + " ! ";
  const std::string path = scratch_.path("out");
  std::vector<Scene> direct =
      scenesOf(clip + "spotter ! tee name=t ! queue ! spotexport unconfirmed=true ! " +
               "filesink async=false location=" + path + " t. ! queue");
  const std::vector<Scene> replayed = scenesOf(clip + "spotimport location=" + path);
  ASSERT_GT(direct.size(), 100U);
  ASSERT_EQ(replayed.size(), direct.size());
  for (size_t frame = 0; frame < direct.size(); ++frame) {
    direct[frame].particles.clear();
    ASSERT_TRUE(replayed[frame] == direct[frame]) << frame;
  }
}

TEST_F(TrackFiles, TimecodeFindsObjectsInAnotherEdit) {
  const std::vector<Scene> scenes =
      scenesOf(video(1) + "timecodestamper set-internal-timecode=10:00:00:01 ! " +
               importing(version1_) + "match=timecode");
  EXPECT_EQ(scenes.at(0).objects.at(1).id, TrackId(2));
}

TEST_F(TrackFiles, BothKindsFollowSeeksAndANewSize) {
  const std::string rows = numberedRows(100);
  const std::string json = output(video(100) + importing(rows) + "! spotexport");
  for (const std::string& text : {rows, json}) {
    Harness harness(importing(text), videoCaps(kSize));
    const auto nextId = [&] { return int(harness.analyse(blank()).objects.at(0).id); };
    EXPECT_EQ(nextId(), 1);
    for (const int frame : {80, 10, 0}) {
      harness.seek(frame * 40ms);
      EXPECT_EQ(nextId(), frame + 1);
      EXPECT_EQ(nextId(), frame + 2);
    }
    harness.setCaps(videoCaps({640, 360}));
    const Object object = harness.analyse(blankBuffer(videoCaps({640, 360}))).objects.at(0);
    EXPECT_EQ(object.id, TrackId(3));
    EXPECT_EQ(object.label, "object");
    EXPECT_EQ(object.box.width, text == json ? 60 : 30);
  }
}

TEST_F(TrackFiles, MotRowsStayWithTheirFramesWhenSomeAreDropped) {
  Harness harness(importing(numberedRows(100)), videoCaps(kSize));
  for (const int frame : {0, 1, 5, 6, 50}) {
    BufferPtr buffer = blank();
    if (frame % 5 == 0)
      GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
    buffer->pts = frame * 40 * GST_MSECOND;
    buffer->duration = 40 * GST_MSECOND;
    EXPECT_EQ(harness.analyse(std::move(buffer)).objects.at(0).id, TrackId(frame + 1));
  }
}

TEST_F(TrackFiles, ImportKeepsUpstreamObjectsAndTakesANewFileWhilePlaying) {
  Harness harness(importing(numberedRows(9)), videoCaps(kSize));
  Scene upstream;
  upstream.size = kSize;
  upstream.cut = true;
  upstream.objects = {{{0, 0, 50, 50}, "face"}, {{5, 5, 9, 9}, "eye", 1, TrackId::None, 0}};
  const Scene merged = harness.analyse(blank(), upstream);
  EXPECT_TRUE(merged.cut);
  EXPECT_EQ(merged.objects.at(merged.objects.at(2).parent).label, "face");

  harness.set("spotimport", "location", scratch_.write("new", "2,77,1,1,9,9\n"));
  EXPECT_EQ(harness.analyse(blank()).objects.at(0).id, TrackId(77));
}

TEST_F(TrackFiles, TroublesReachTheBus) {
  const std::string sink = "! spotexport ! fakesink";
  EXPECT_THAT(errorOf(video(1) + "spotimport " + sink), HasSubstr("location"));
  EXPECT_THAT(errorOf(video(1) + importing(version1_ + "{,}\n") + sink), HasSubstr("é, line 5"));
  EXPECT_THAT(errorOf(video(1) + "spotexport start-time=02/01/2027 ! fakesink"), HasSubstr("zone"));
  EXPECT_THAT(errorOf(video(1) + "spotexport format=mot events=true ! fakesink"),
              HasSubstr("json"));

  output(video(1) + importing(version1_.substr(0, version1_.size() - 9)) + "! spotexport");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("cut off")));
  output(video(1) + importing(R"({"time":60,"objects":[]})") + "! spotexport");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("covers no frame")));
}

TEST_F(TrackFiles, AFullDiskIsAnError) {
  for (const std::string format : {"json", "mot", "webvtt", "onvif", "json events=true"}) {
    EXPECT_THAT(errorOf(video(9) + importing(numberedRows(9)) + "! spotexport format=" + format +
                        " ! filesink location=/dev/full buffer-mode=unbuffered"),
                HasSubstr("No space left"))
        << format;
  }
}

// A process can be killed at any moment, so the file must be whole at every one.
TEST_F(TrackFiles, TheUnbufferedFileIsWholeBeforeEachFrame) {
  const std::string path = scratch_.path("out");
  Pipeline pipeline(video(20) +
                    "spotexport name=export ! filesink buffer-mode=unbuffered location=" + path);
  int frames = 0;
  pipeline.onBuffer("export", [&](GstBuffer*) {
    const std::string text = readFile(path);
    EXPECT_EQ(std::ranges::count(text, '\n'), frames++);
    EXPECT_TRUE(text.empty() || text.ends_with("}\n"));
  });
  EXPECT_TRUE(pipeline.run());
  EXPECT_EQ(frames, 20);
}

TEST_F(TrackFiles, ASilentBranchDoesNotStallATee) {
  for (const std::string format : {"mot", "webvtt", "onvif", "json events=true"}) {
    EXPECT_EQ(errorOf(video(30) +
                      "tee name=t ! queue max-size-buffers=2 ! fakesink "
                      "t. ! queue ! spotexport format=" +
                      format + " ! fakesink"),
              "")
        << format;
  }
}

TEST_F(TrackFiles, JsonMuxesIntoMatroska) {
  const std::string objects = video(80) + importing("60,1,1,1,9,9\n") + "! ";
  const std::string branches =
      objects + "tee name=t ! queue max-size-buffers=5 ! jpegenc ! mux. t. ! queue ! ";
  for (const char* exporter : {"spotexport", "spotexport events=true"}) {
    const std::string expected = output(objects + exporter);
    const std::string film = scratch_.write(
        "film.mkv", output(branches + exporter + " ! mux.subtitle_0 matroskamux name=mux"));
    // The demuxer gives Pango markup.
    g_autofree char* escaped = g_markup_escape_text(expected.c_str(), -1);
    EXPECT_EQ(output("filesrc location=" + film + " ! matroskademux ! text/x-raw"), escaped);
  }
}

TEST_F(TrackFiles, ExportKeepsTimesAndTakesTheCamerasClock) {
  Harness harness("spotexport", videoCaps(kSize));
  harness.seek(2s);
  BufferPtr frame = blank();
  g_autoptr(GstCaps) ntp = gst_caps_new_empty_simple("timestamp/x-ntp");
  gst_buffer_add_reference_timestamp_meta(frame.get(), ntp, 4'007'862'000'500 * GST_MSECOND, 0);
  gst_buffer_add_video_region_of_interest_meta(frame.get(), "foreign", 1, 2, 3, 4);
  harness.push(std::move(frame));
  const BufferPtr line = harness.pull();
  EXPECT_EQ(line->pts, 2 * GST_SECOND);
  EXPECT_EQ(line->duration, 40 * GST_MSECOND);
  EXPECT_THAT(textOf(line.get()),
              testing::AllOf(StartsWith(R"({"version":1,"frame":50,"time":2.0,)"),
                             HasSubstr(R"("utc":"2027-01-02T07:00:00.500Z")"),
                             HasSubstr(R"("label":"foreign","x":1,"y":2)")));
}

TEST_F(TrackFiles, OnlyALiveStreamIsDatedByTheSystemClock) {
  EXPECT_THAT(output(video(1, "is-live=true") + "spotexport"), HasSubstr(R"("utc":"2)"));
  EXPECT_THAT(output(video(1) + "spotexport"), testing::Not(HasSubstr("utc")));
}

TEST_F(TrackFiles, TenThousandObjectsGoRound) {
  std::string rows;
  for (int id = 1; id <= 10'000; ++id)
    rows += "1," + std::to_string(id) + ",11,21,30,40,1,-1,-1,-1\n";
  const std::string json = output(video(1) + importing(rows) + "! spotexport");
  EXPECT_TRUE(output(video(1) + importing(json) + "! spotexport format=mot") == rows);
}

}  // namespace
}  // namespace spot::test
