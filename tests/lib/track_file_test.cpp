// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/track_file.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <sstream>

#include "base/error.h"
#include "support/coverage.h"
#include "support/files.h"

namespace spot::formats {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum ObjectState;

constexpr Size kSize{320, 180};
constexpr auto kImported = ObjectOrigin::Imported;

std::unique_ptr<TrackFile> open(const std::string& text, Match match = Match::Auto) {
  return TrackFile::open(std::make_unique<std::istringstream>(text), "tracks", match);
}

Playhead at(int frame, Duration period = 40ms) {
  return {frame, frame * period, period, "", kSize, frame > 0};
}

std::vector<std::optional<Scene>> play(const std::string& text, int frames = 4) {
  const auto file = open(text);
  std::vector<std::optional<Scene>> scenes(frames);
  for (int frame = 0; frame < frames; ++frame)
    scenes[frame] = file->sceneAt(at(frame));
  return scenes;
}

Scene sceneIn(TrackFile& file, const Playhead& playhead) {
  return file.sceneAt(playhead).value_or(Scene{});
}

template <typename Work>
std::string errorOf(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string errorIn(const std::string& text, Match match = Match::Auto) {
  return errorOf([&] { open(text, match); });
}

std::string replaced(const std::string& text, const std::string& from, const std::string& to) {
  std::string result;
  size_t done = 0;
  for (size_t i = 0; (i = text.find(from, done)) != text.npos; done = i + from.size())
    result.append(text, done, i - done).append(to);
  return result.append(text, done);
}

std::string between(const std::string& above, const std::string& line, const std::string& below) {
  return above + line + '\n' + below;
}

/// A line with one object, whose id tells which line it is.
std::string line(const std::string& keys, int id) {
  return "{" + keys + R"(,"objects":[{"id":)" + std::to_string(id) +
         R"(,"x":1,"y":1,"width":9,"height":9}]})" + "\n";
}

int idAt(TrackFile& file, const Playhead& playhead) {
  const Scene scene = sceneIn(file, playhead);
  return scene.objects.empty() ? 0 : int(scene.objects[0].id);
}

std::string version1() { return test::readFile(test::sourcePath("tests/data/version-1.jsonl")); }

// Users keep their files. Neither this test nor its file may ever change.
TEST(JsonFile, OfVersion1Opens) {
  const auto file = open(version1());
  const Scene first = sceneIn(*file, at(0));
  EXPECT_THAT(
      first.objects,
      ElementsAre(Object{{40, 20, 60, 80}, "face", 0.93F, TrackId(1), -1, Confirmed, kImported},
                  Object{{50, 40, 10, 6}, "eye", 0.5F, TrackId::None, 0, Confirmed, kImported}));
  EXPECT_EQ(test::coverageOf(first).lag, 0s);
  EXPECT_THAT(test::coverageOf(first).areas, ElementsAre(BoxF::of(kSize)));
  EXPECT_THAT(
      sceneIn(*file, at(1)).objects,
      ElementsAre(
          Object{{42, 20, 60, 80}, "face", 0.2F, TrackId(1), -1, Lost, kImported},
          Object{{260, 100, 60, 80}, "Zoë <b>\"-->&", 1, TrackId(2), -1, Tentative, kImported}));
  EXPECT_TRUE(sceneIn(*file, at(2)).cut);
  EXPECT_FALSE(file->sceneAt(at(3)));
  EXPECT_FALSE(file->sceneAt(at(4)));
  EXPECT_THAT(file->warnings(), IsEmpty());
}

TEST(JsonFile, IsScaledToTheVideo) {
  Playhead playhead = at(0);
  playhead.size = {640, 90};
  EXPECT_EQ(sceneIn(*open(version1()), playhead).objects.at(0).box, (BoxF{80, 10, 120, 40}));
}

TEST(JsonFile, PlaysAtAnotherRateWithEachCutOnce) {
  std::string text;
  for (int i : {3, 0, 2, 1, 6}) {
    text += line(R"("duration":0.04,"time":)" + std::to_string(40 * i) + "e-3" +
                     (i == 1 ? R"(,"cut":true)" : ""),
                 i + 1);
  }
  const auto summary = [&](Duration period, int frames) {
    const auto file = open(text);
    std::string ids;
    for (int frame = 0; frame < frames; ++frame) {
      const Scene scene = sceneIn(*file, at(frame, period));
      ids += scene.cut ? "|" : "";
      ids += scene.objects.empty() ? "." : std::to_string(int(scene.objects[0].id));
    }
    return ids;
  };
  EXPECT_EQ(summary(40ms, 8), "1|234..7.");
  EXPECT_EQ(summary(20ms, 9), "11|223344.");
  EXPECT_EQ(summary(80ms, 4), "1|3.7");
  EXPECT_EQ(summary(39800us, 5), "1|234.");
}

TEST(JsonFile, TellsApartFramesWithOneTimestamp) {
  const std::string text = line(R"("frame":0,"time":0)", 1) + line(R"("frame":1,"time":0)", 2);
  const auto file = open(text);
  EXPECT_EQ(idAt(*file, at(0)), 1);
  EXPECT_EQ(idAt(*file, {1, 0s, 40ms, "", kSize, true}), 2);
  EXPECT_THAT(file->warnings(), IsEmpty());

  EXPECT_EQ(idAt(*open(text + line(R"("frame":2,"time":1e-9)", 3)), at(0)), 1);

  const auto doubled = open(text + line(R"("frame":0,"time":0)", 3));
  EXPECT_EQ(idAt(*doubled, at(0)), 3);
  EXPECT_THAT(doubled->warnings(), ElementsAre(HasSubstr("more than one line")));
}

TEST(JsonFile, IsMatchedByTimecodeOrFrameNumber) {
  const auto file = open(version1(), Match::Timecode);
  EXPECT_EQ(sceneIn(*file, {0, 9h, 40ms, "10:00:00;01", kSize}).objects.at(1).id, TrackId(2));
  EXPECT_FALSE(file->sceneAt({0, 0s, 40ms, "10:00:01:01", kSize}));
  EXPECT_THAT(errorOf([&] { file->sceneAt(at(0)); }), HasSubstr("timecodestamper"));

  EXPECT_EQ(idAt(*open(line(R"("frame":7)", 5)), at(7, 1s)), 5);
  EXPECT_THAT(errorIn(line(R"("frame":7)", 5), Match::Timecode), HasSubstr("no \"timecode\""));
}

TEST(JsonFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = version1();
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, "\n", " \n\n\t"), "Faces, 2 January 2027\n" + clean + "# checked\n",
        clean.substr(0, clean.size() - 1), replaced(clean, "\":", "\" : "),
        replaced(clean, "lost", "Lost "), replaced(clean, "\"label\"", "\"Label\""),
        replaced(clean, "\"x\":40", "\"x\":4.0e1"),
        replaced(clean, "\"cut\"", R"("later":{"objects":[{"x":[1]}],"time":9},"cut")"),
        replaced(clean, "\"y\"", R"("pose":{"x":[[]],"id":"a"},"y")"),
        std::string(65'400, '\n') + clean})
    EXPECT_EQ(play(text), play(clean)) << text.substr(0, 200);
}

TEST(JsonFile, DropsSpacesAroundALabel) {
  const auto file = open(replaced(line(R"("frame":0)", 1), R"("id")", R"("label":" face ","id")"));
  EXPECT_EQ(sceneIn(*file, at(0)).objects.at(0).label, "face");
}

TEST(JsonFile, CutOffAnywhereGivesItsWholeLinesAndAWarning) {
  const std::string clean = version1();
  const size_t second = clean.find('\n') + 1;
  for (size_t length = second + 1; length < clean.find('\n', second); ++length) {
    const auto file = open(clean.substr(0, length));
    ASSERT_THAT(file->warnings(), ElementsAre(HasSubstr("line 2"))) << length;
    ASSERT_EQ(idAt(*file, at(0)), 1);
    ASSERT_FALSE(file->sceneAt(at(1)));
  }
}

TEST(JsonFile, NamesTheLineThatIsDamaged) {
  const std::string good = line(R"("time":0)", 1);
  const std::pair<std::string, const char*> faults[] = {
      {good.substr(0, 20), "stops before its end"},
      {replaced(good, ",", ";"), "not valid JSON"},
      {line(R"("time":1,"version":2)", 1), "Upgrade"},
      {line(R"("time":"1")", 1), "without quotes"},
      {line(R"("time":-1)", 1), "\"time\" must be from 0"},
      {line(R"("time":1e999)", 1), "not valid JSON"},
      {line(R"("frame":1)", 1), "no \"time\""},
      {line(R"("time":1,"width":9)", 1), "only one of"},
      {line(R"("time":1)", 0), "\"id\" must be from 1"},
      {replaced(good, "\"x\"", "\"left\""), "needs \"x\""},
      {replaced(good, "\"width\":9", "\"width\":-9"), "above zero"},
      {replaced(good, "\"x\"", R"("parent":0,"x")"), "\"parent\""},
      {replaced(good, "\"x\"", R"("confidence":93,"x")"), "from 0 to 1"},
      {replaced(good, "\"x\"", "\"label\":\"Zo\xEB\",\"x\""), "UTF-8"},
      {R"({"time":1,"event":"start","object":{}})", "events=true"},
      {R"({"time":1,"objects":[1]})", "list of objects"},
      {"{\"a\":" + std::string(1'000'000, '['), "nested"},
      {std::string(17 << 20, 'x'), "16 MiB"},
      {std::string(9, '\0'), "not UTF-8"}};
  for (const auto& [text, cause] : faults) {
    EXPECT_THAT(errorIn(between(good + "\r\n", text, good)),
                AllOf(HasSubstr("tracks, line 3: "), HasSubstr(cause)));
  }
  EXPECT_THAT(errorIn(good.substr(1) + good), HasSubstr("line 1"));
  EXPECT_THAT(errorIn("{\n  \"time\": 0,\n"), HasSubstr("jq -c"));
  EXPECT_THAT(errorIn(line(R"("time":0,"source":"a")", 1) + line(R"("time":0,"source":"b")", 1)),
              HasSubstr("file of its own"));
}

const std::string kMot =
    "1,-1,11.5,21,30,40,0.5,-1,-1,-1\n"
    "4,2,301,1,30,40,1,-1,-1,-1\n"
    "2,2,5,5,30,40,-1,-1,-1,-1\n"
    "1,3,1,1,9,9,2.5,-1,-1,-1\n";

TEST(MotFile, CountsFromOneInAnyOrder) {
  const auto file = open(kMot);
  EXPECT_THAT(
      sceneIn(*file, at(0)).objects,
      ElementsAre(Object{{10.5F, 20, 30, 40}, "", 0.5F, TrackId::None, -1, Confirmed, kImported},
                  Object{{0, 0, 9, 9}, "", 1, TrackId(3), -1, Confirmed, kImported}));
  EXPECT_EQ(sceneIn(*file, at(1)).objects.at(0).confidence, 1);
  EXPECT_EQ(sceneIn(*file, at(3)).objects.at(0).box, (BoxF{300, 0, 20, 40}));
  EXPECT_EQ(idAt(*open("1,0,1,1,9,9\n1,4,1,1,9,9\n"), at(0)), 5);
}

TEST(MotFile, CountsFromZeroIfItHasThatFrame) {
  EXPECT_EQ(play("1,7,5,5,9,9\n0,8,5,5,9,9\n"), play("2,7,5,5,9,9\n1,8,5,5,9,9\n"));
}

TEST(MotFile, LeavesOutGroundTruthThatIsFlagged) {
  EXPECT_EQ(play("1,1,5,5,9,9,1,1,0.8\n1,2,7,7,9,9,0,8,1\n2,2,7,7,9,9,0,8,1\n"),
            play("1,1,5,5,9,9\n"));
  EXPECT_EQ(idAt(*open("1,2,7,7,9,9,0,-1,-1,-1\n"), at(0)), 2);
}

TEST(MotFile, ReadsTablesOfCorners) {
  const auto file = open(
      "x_min,y_min,x_max,y_max,class_id,confidence,tracker_id,class_name,frame_index\n"
      "10.5,20,40.5,60,9,0.5,3,traffic light,1\n");
  EXPECT_THAT(sceneIn(*file, at(0)).objects, IsEmpty());
  EXPECT_THAT(
      sceneIn(*file, at(1)).objects,
      ElementsAre(Object{
          {10.5F, 20, 30, 40}, "traffic light", 0.5F, TrackId(3), -1, Confirmed, kImported}));
}

TEST(MotFile, IsInThePictureAsShown) {
  const auto turned = [](int frame) {
    Playhead playhead = at(frame);
    playhead.orientation = {.transpose = true, .mirrorX = true};
    return playhead;
  };
  const auto file = open("1,1,11,201,30,40\n11,1,11,261,30,40\n");
  const Scene first = sceneIn(*file, turned(0));
  EXPECT_EQ(first.size, kSize);
  EXPECT_EQ(first.objects.at(0).box, (BoxF{200, 140, 40, 30}));
  file->sceneAt(turned(5));
  EXPECT_EQ(file->spans().at(0).interpolated(), (BoxF{230, 140, 40, 30}));
}

TEST(MotFile, TellsNothingThereFromNotLookedAt) {
  EXPECT_THAT(test::coverageOf(sceneIn(*open(kMot), at(2))).areas, ElementsAre(BoxF::of(kSize)));

  const auto sparse = open("1,-1,1,1,9,9\n6,-1,1,1,9,9\n16,-1,1,1,9,9\n");
  for (int frame = 0; frame < 22; ++frame) {
    const Scene scene = sceneIn(*sparse, at(frame));
    EXPECT_EQ(test::coverageOf(scene).areas.size(), frame % 5 == 0 ? 1 : 0) << frame;
    EXPECT_EQ(test::coverageOf(scene).lag, frame % 5 * 40ms) << frame;
  }
}

TEST(MotFile, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text :
       {"\xEF\xBB\xBF" + replaced(kMot, "\n", "\r\n"), replaced(kMot, ",", ", "),
        replaced(kMot, ",", "   "), replaced(kMot, ",", "\t"), replaced(kMot, ",", "|"),
        replaced(replaced(kMot, ",", ";"), ".", ","), replaced(kMot, "11.5", "\"11,5\""),
        replaced(kMot, ",-1,-1,-1", ""), replaced(kMot, "\n", ",,\n,,,,\n\n"),
        replaced(kMot, "4,2,", "4.0,2.000e+00,"), kMot.substr(0, kMot.size() - 1),
        "PETS 2009, view 1\nFrame,ID,BB_Left,BB_Top,BB_Width,BB_Height,Conf,X,Y,Z\n" + kMot,
        "```\n" + kMot + "```\n",
        "x,y,z,frame,id,bb_left,bb_top,bb_width,bb_height,conf\n7,7,7," +
            replaced(replaced(kMot, ",-1,-1,-1\n", "\n"), "\n", "\n7,7,7,") + "9,1,1,1,1,1,1",
        "frame,person,x,y,w,h,p\n" + replaced(kMot, ",-1,-1,-1", ""),
        std::string("score;id;frame;h;w;y;x\n.5;;1;40;30;21;11.5\n1;2;4;40;30;1;301\n"
                    ";2;2;40;30;5;5\n1;3;1;9;9;1;1\n")})
    EXPECT_EQ(play(text), play(kMot)) << text;
}

TEST(MotFile, CutOffGivesItsWholeRowsAndCoversNothingAfterThem) {
  const std::string rest = "5,1,1,1,90,90,0.25,-1,-1,";
  for (size_t length = 1; length <= rest.size(); ++length) {
    const auto file = open(kMot + rest.substr(0, length));
    ASSERT_THAT(file->warnings(), ElementsAre(HasSubstr("line 5"))) << length;
    ASSERT_EQ(idAt(*file, at(3)), 2);
    ASSERT_FALSE(file->sceneAt(at(4)));
  }
}

TEST(MotFile, NamesTheLineThatIsDamaged) {
  const std::pair<const char*, const char*> faults[] = {
      {"5,1,1,1", "too few fields"},
      {"-1,1,1,1,9,9", "frame \"-1\""},
      {"#DIV/0!,1,1,1,9,9", "frame \"#DIV/0!\""},
      {"5.5,1,1,1,9,9", "whole number"},
      {"5,1,nan,1,9,9", "left \"nan\""},
      {"5,1,1,1,-9,9", "width \"-9\""},
      {"5,1,1,1,9,1e30", "height"},
      {"5,1,1,5,1,5,9,9,1,-1,-1,-1", "decimal commas"}};
  for (const auto& [row, cause] : faults)
    EXPECT_THAT(errorIn(between(kMot, row, kMot)), AllOf(HasSubstr("line 5: "), HasSubstr(cause)));
  EXPECT_THAT(errorIn("1,1,x,1,9,9\n" + kMot), HasSubstr("line 1: "));
  EXPECT_THAT(errorIn("frame,id,x1,y1,x2,y2\n1,1,50,50,9,9\n"), HasSubstr("right \"9\""));
  EXPECT_THAT(errorIn("x_min,y_min,x_max,y_max\n1,1,9,9\n"), HasSubstr("which frame"));
  EXPECT_THAT(errorIn(replaced(std::string(100'001, '\n'), "\n", "1,1,1,1,9,9\n")),
              HasSubstr("line 100001: "));
  EXPECT_THAT(errorIn(std::string(20'000, ',')), HasSubstr("neither"));
  EXPECT_THAT(errorIn(kMot, Match::Time), HasSubstr("match=frame"));
}

TEST(TrackFile, RefusesWhatIsNotOne) {
  EXPECT_THAT(errorIn(""), HasSubstr("is empty"));
  EXPECT_THAT(errorIn("Dear Ann,\nno tracks today.\n"), HasSubstr("holds no frames"));
  EXPECT_THAT(errorIn("WEBVTT\n\n00:00.000 --> 00:01.000\n" + version1()), HasSubstr("no frames"));
  EXPECT_THAT(errorIn(std::string("\xFF\xFE{\0\"\0", 6)), HasSubstr("UTF-16"));

  const test::Scratch scratch;
  const auto errorAt = [](const std::string& path) {
    return errorOf([&] { TrackFile::open(path, Match::Auto); });
  };
  EXPECT_THAT(errorAt(scratch.path("none")), HasSubstr("none cannot be opened"));
  EXPECT_THAT(errorAt(scratch.folder()), HasSubstr("not a plain file"));
  ASSERT_EQ(mkfifo(scratch.path("pipe").c_str(), 0600), 0);
  EXPECT_THAT(errorAt(scratch.path("pipe")), HasSubstr("not a plain file"));
}

TEST(TrackFile, NoticesBeingRewritten) {
  const test::Scratch scratch;
  const auto file = TrackFile::open(scratch.write("é t.jsonl", version1()), Match::Auto);
  ASSERT_EQ(truncate(scratch.path("é t.jsonl").c_str(), 50), 0);
  EXPECT_THAT(errorOf([&] { file->sceneAt(at(1)); }), HasSubstr("rewritten"));
}

}  // namespace
}  // namespace spot::formats
