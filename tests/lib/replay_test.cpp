// SPDX-License-Identifier: LGPL-2.1-or-later
// What a track file gives redaction: the scenes that were exported, or spans between keyframes.
#include <glib.h>
#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "base/error.h"
#include "formats/exporter.h"
#include "formats/track_file.h"
#include "scene/placement.h"
#include "search/foreign_detector.h"

namespace spot::formats {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size kSize{1918, 1078};

std::unique_ptr<TrackFile> open(const std::string& text, Follow follow = Follow::Auto) {
  return TrackFile::open(std::make_unique<std::istringstream>(text), "tracks", Match::Auto,
                         {follow, "object", search::weightOfForeignScore});
}

Playhead at(int frame) {
  const std::string timecode =
      "10:00:" + std::to_string(frame / 25) + ":" + std::to_string(frame % 25);
  return {frame, frame * 40ms, 40ms, timecode, kSize, frame > 0};
}

std::string exported(const std::vector<Scene>& scenes, bool unconfirmed = true) {
  ExportOptions options;
  options.unconfirmed = unconfirmed;
  Exporter exporter;
  std::string text;
  Record record;
  record.duration = 40ms;
  for (const Scene& scene : scenes) {
    record.scene = scene;
    text += exporter.write(record, options).at(0);
    record.time = ++record.frame * record.duration;
  }
  return text;
}

class RandomScenes {
 public:
  explicit RandomScenes(unsigned seed) : random_(seed) {}

  Scene next() {
    Scene scene;
    scene.size = kSize;
    scene.cut = below(4) == 0;
    scene.gradual = below(4) == 0;
    for (int left = below(6); left > 0; --left)
      scene.objects.push_back(object(int(scene.objects.size())));
    for (const char* label : kLabels) {
      if (below(3) > 0)
        scene.coverage.labels.push_back(coverage(label));
    }
    if (below(3) == 0)
      scene.coverage = {{below(2) ? coverage(kAnyLabel) : LabelCoverage::whole(kAnyLabel, kSize)}};
    clipScene(scene);
    return scene;
  }

 private:
  static constexpr std::array kLabels = {"face", "Upper \"body\"", "épée"};

  int below(int limit) { return int(random_() % limit); }
  float between(float least, float most) {
    return std::uniform_real_distribution(least, most)(random_);
  }
  BoxF box() {
    const BoxF any{between(-99, 1950), between(-99, 1100), between(0, 400), between(0, 2)};
    return below(4) ? any : toFloat(covering(any));
  }

  Object object(int index) {
    Object object{box(),
                  kLabels.at(below(3)),
                  between(0, 1),
                  TrackId(below(9)),
                  below(index + 1) - 1,
                  ObjectState(below(3)),
                  ObjectOrigin(below(3))};
    object.weight =
        std::array{0.F, between(-1, 1), search::weightOfForeignScore(object.confidence)}.at(
            below(3));
    object.boxError = below(2) ? between(0, 1e-3F) : 0;
    if (below(2)) {
      for (PointF& point : object.landmarks.emplace())
        point = {between(-99, 2000), between(-99, 2000)};
    }
    object.person = PersonId(below(3));
    object.name = below(2) ? "Zoë <\\>" : "";
    return object;
  }

  LabelCoverage coverage(const char* label) {
    LabelCoverage searched{label, {}, {}, between(0, 99), Duration(below(2'000'000'000))};
    if (below(4))
      searched.lag = Duration(below(2) * below(2'000'000'000));
    for (int left = below(4); left > 0; --left)
      searched.areas.push_back(box());
    return searched;
  }

  std::mt19937 random_;
};

TEST(Replay, GivesTheVeryScenesThatWereExported) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    RandomScenes random(seed);
    std::vector<Scene> scenes(40);
    std::ranges::generate(scenes, [&] { return random.next(); });
    const auto file = open(exported(scenes));
    for (int frame = 0; frame < int(scenes.size()); ++frame) {
      ASSERT_TRUE(file->sceneAt(at(frame)) == scenes[frame])
          << "seed " << seed << ": " << exported({scenes[frame]});
      ASSERT_THAT(file->spans(), IsEmpty());
    }
  }
}

Scene oneFace() {
  Scene scene;
  scene.size = kSize;
  scene.objects = {{{10.25F, 20, 30, 40}, "face", 0.5F, TrackId(1)}};
  scene.objects[0].landmarks.emplace();
  scene.coverage = {{{"face", 80ms, {}, 16, 320ms}}};
  return scene;
}

Scene editedFace(const char* from, const char* to) {
  // GCC 12 warns of std::regex under AddressSanitizer.
  g_autoptr(GRegex) pattern = g_regex_new(from, {}, {}, nullptr);
  g_autofree char* text =
      g_regex_replace(pattern, exported({oneFace()}).c_str(), -1, 0, to, {}, nullptr);
  return open(text)->sceneAt(at(0)).value_or(Scene{});
}

TEST(Replay, AnOrdinaryExportHasNoneOfTheDetail) {
  EXPECT_THAT(exported({oneFace()}, false),
              testing::EndsWith(R"("x":10,"y":20,"width":30,"height":40,"confidence":0.5}]})"
                                "\n"));
}

TEST(Replay, AnEditedBoxWinsOverTheExactOne) {
  const Object edited = editedFace("\"x\":10", "\"x\":11").objects.at(0);
  EXPECT_EQ(edited.box, (BoxF{11, 20, 30, 40}));
  EXPECT_FALSE(edited.landmarks);
}

TEST(Replay, ALabelThatTheUserAddedCountsAsSearchedFor) {
  const Coverage coverage =
      editedFace("\"objects\":.",
                 R"("objects":[{"label":"plate","x":1,"y":1,"width":9,"height":9},)")
          .coverage;
  EXPECT_THAT(coverage.labels,
              ElementsAre(oneFace().coverage.labels[0], LabelCoverage::whole("plate", kSize)));
}

TEST(Replay, DamagedDetailIsAnError) {
  const std::array<const char*, 3> faults[] = {
      {"detected", "guessed", R"("origin" must be "detected", "tracked" or "imported")"},
      {"\"id\"", R"("person":"Ada","id")", "\"person\" must be a number"},
      {"\"areas\":.", "\"areas\":[[1,2,3]", "[x, y, width, height]"},
      {"\"coverage\":.", R"("coverage":[{"label":"FACE"},)", "twice"}};
  for (const auto& fault : faults)
    EXPECT_THAT([&] { editedFace(fault[0], fault[1]); },
                testing::ThrowsMessage<Error>(HasSubstr(fault[2])));
}

std::string typed(const std::string& keys, int x, const std::string& id = "\"id\":1,") {
  return "{" + keys + R"(,"objects":[{)" + id + R"("x":)" + std::to_string(x) +
         R"(,"y":0,"width":9,"height":9}]})" + "\n";
}

/// For each frame: ? not covered, . nothing there, K a box, - followed, and ! followed but absent.
std::string summary(const std::string& text, int frames = 12, Follow follow = Follow::Auto) {
  const auto file = open(text, follow);
  std::string marks;
  for (int frame = 0; frame < frames; ++frame) {
    const std::optional<Scene> scene = file->sceneAt(at(frame));
    if (!scene || scene->coverage.labels.at(0).lag != 0s)
      marks += '?';
    else if (!scene->objects.empty())
      marks += 'K';
    else
      marks += file->spans().empty() ? '.' : file->spans()[0].absent ? '!' : '-';
  }
  return marks;
}

const std::string kTyped = typed("\"frame\":2", 0) + typed("\"frame\":9", 70);

TEST(Keyframes, AreSpannedHoweverTheyAreMatched) {
  for (const std::string& text :
       {typed("\"frame\":20", 0) + typed("\"frame\":30", 100),
        typed("\"time\":1.2", 100) + typed("\"time\":0.8", 0),
        typed(R"("timecode":"10:00:00:20")", 0) + typed(R"("timecode":"10:00:01:05")", 100),
        std::string("21,1,1,1,9,9\n31,1,101,1,9,9\n")}) {
    EXPECT_EQ(summary(text, 32), std::string(20, '.') + "K---------K.") << text;
    const auto file = open(text);
    file->sceneAt(at(26));
    EXPECT_NEAR(file->spans().at(0).interpolated().x, 60, 0.6) << text;
    EXPECT_EQ(file->spans().at(0).from.label, "object");
  }
  EXPECT_EQ(summary("2,1,1,1,9,9\n6,1,1,1,9,9\n10,1,1,1,9,9\n"), ".K---K---K..");
}

TEST(Keyframes, ALineStillSaysWhatItSays) {
  EXPECT_EQ(summary(kTyped + R"({"frame":4,"objects":[]})" + "\n" +
                    R"({"frame":6,"analyzed":false,"objects":[]})"),
            "..K-!-?--K..");
  EXPECT_EQ(summary(kTyped + R"({"frame":20,"obj)"), "..K------K??");
}

TEST(Keyframes, AreNotSeenInAFileThatIsNearlyComplete) {
  std::string json;
  std::string mot;
  for (const int frame : {0, 1, 2, 3, 6, 7, 8}) {
    json += typed("\"frame\":" + std::to_string(frame), 0);
    mot += std::to_string(frame + 1) + ",1,1,1,9,9\n";
  }
  EXPECT_EQ(summary(json), "KKKK??KKK???");
  EXPECT_EQ(summary(mot), "KKKK..KKK...");
  EXPECT_EQ(summary(json, 12, Follow::Always), "KKKK--KKK...");
  EXPECT_EQ(summary(kTyped, 12, Follow::Never), "??K??????K??");
  // A recording that dropped frames, and a detector that ran on only a few.
  EXPECT_EQ(summary(typed(R"("frame":0,"time":0)", 0) + typed(R"("frame":1,"time":0.36)", 0)),
            "K????????K??");
  EXPECT_EQ(summary(typed("\"frame\":2", 0, "") + typed("\"frame\":9", 0, "")), "??K??????K??");
}

TEST(Keyframes, ThoseThatAreNotFollowedAreWarnedOf) {
  const auto warningsOf = [](const std::string& text) {
    const auto file = open(text);
    file->sceneAt(at(0));
    return file->warnings();
  };
  EXPECT_THAT(warningsOf(kTyped), IsEmpty());
  EXPECT_THAT(warningsOf(kTyped + typed("\"frame\":5", 0, "")),
              ElementsAre(HasSubstr("without an id")));
  EXPECT_THAT(warningsOf(kTyped + typed("\"frame\":0", 0, R"("id":1,"name":"Ada",)")),
              ElementsAre(HasSubstr("id 1 changes its label or name")));
  std::vector<Scene> scenes(9, oneFace());
  for (const int frame : {1, 7})
    scenes[frame].objects.push_back({{1, 1, 9, 9}, "face", 1, TrackId(99)});
  EXPECT_THAT(warningsOf(exported(scenes)), ElementsAre(HasSubstr("id 99")));
}

}  // namespace
}  // namespace spot::formats
