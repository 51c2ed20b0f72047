// SPDX-License-Identifier: LGPL-2.1-or-later
// spotidentify with the real models, where they are present, on the two leads of Megamind.avi.
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "identity/identifier.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/models.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Names = std::vector<std::string>;

constexpr Size kSize{640, 360};
constexpr BoxF kLeft{90, 110, 110, 140};
constexpr BoxF kRight{420, 110, 110, 140};

/// A face in one frame of the film.
struct Head {
  int frame;
  BoxF face;
};

constexpr Head kWoman{170, {212, 128, 162, 207}};
constexpr Head kWomanLater{180, {212, 128, 162, 207}};
constexpr Head kMan{230, {261, 77, 259, 332}};
constexpr Head kManLater{250, {261, 77, 259, 332}};

struct Actor {
  Head head;
  BoxF box;
  int id = 1;
  ObjectState state = ObjectState::Confirmed;
};

OwnedFrame frameWith(const std::vector<Actor>& actors) {
  static const Clip film = readClip(samplePath("Megamind.avi"), {.first = 170, .every = 10});
  OwnedFrame frame(kSize);
  for (const auto& [head, box, id, state] : actors) {
    const auto around = [](const BoxF& face) {
      return face.grown(face.width / 4, face.height / 4);
    };
    const Box place = rounded(around(box));
    Image<std::uint8_t> luma({place.width, place.height});
    film.frames.at((head.frame - 170) / 10).picture().sampleLuma(around(head.face), luma);
    for (int y = 0; y < place.height; ++y)
      std::copy_n(luma.row(y), place.width, &frame.plane(0).at(place.x, place.y + y));
  }
  return frame;
}

Scene sceneWith(const std::vector<Actor>& actors) {
  Scene scene;
  scene.size = kSize;
  for (const Actor& actor : actors)
    scene.objects.push_back({actor.box, "face", 0.9F, TrackId(actor.id), -1, actor.state});
  return scene;
}

Names namesIn(const Scene& scene) {
  Names names;
  std::ranges::transform(scene.objects, std::back_inserter(names), &Object::name);
  return names;
}

ObjectPtr<GdkPixbuf> photograph(const std::vector<Actor>& actors, const Box& crop,
                                double scale = 1) {
  const OwnedFrame frame = frameWith(actors);
  const ObjectPtr<GdkPixbuf> whole(
      gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, crop.width, crop.height));
  for (int y = 0; y < crop.height; ++y) {
    guchar* row = gdk_pixbuf_get_pixels(whole.get()) + y * gdk_pixbuf_get_rowstride(whole.get());
    for (int x = 0; x < 3 * crop.width; ++x)
      row[x] = frame.luma().at(crop.x + x / 3, crop.y + y);
  }
  return ObjectPtr<GdkPixbuf>(gdk_pixbuf_scale_simple(
      whole.get(), int(crop.width * scale), int(crop.height * scale), GDK_INTERP_BILINEAR));
}

ObjectPtr<GdkPixbuf> portrait(Head head, double scale = 1) {
  return photograph({{head, kLeft}}, {0, 0, 300, 360}, scale);
}

std::string encoded(const ObjectPtr<GdkPixbuf>& pixbuf, const char* type = "jpeg") {
  g_autofree gchar* bytes = nullptr;
  gsize size = 0;
  gdk_pixbuf_save_to_buffer(pixbuf.get(), &bytes, &size, type, nullptr, nullptr);
  return {bytes, size};
}

/// As a phone stores it: on its side, with an EXIF orientation of 6.
std::string turned(const ObjectPtr<GdkPixbuf>& pixbuf) {
  using namespace std::string_literals;
  const ObjectPtr<GdkPixbuf> stored(
      gdk_pixbuf_rotate_simple(pixbuf.get(), GDK_PIXBUF_ROTATE_COUNTERCLOCKWISE));
  return encoded(stored).insert(
      2,
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s);
}

/// Of a pipeline that has no faces in it.
std::string errorOf(const std::string& elements) {
  Pipeline pipeline("videotestsrc num-buffers=1 ! " + elements + " ! fakesink");
  pipeline.run();
  return pipeline.catchUp().error();
}

class Identify : public testing::Test {
 protected:
  void SetUp() override {
    if (!identity::modelsPresent())
      GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  }

  void add(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories(std::filesystem::path(gallery_.path(name)).parent_path());
    gallery_.write(name, contents);
  }
  std::string element() const { return "spotidentify gallery=" + quoted(gallery_.folder()); }

  Harness& start(const std::string& properties = "") {
    add("Ann.jpg", encoded(portrait(kWomanLater)));
    add("Bob.jpg", encoded(portrait(kManLater)));
    return harness_.emplace(element() + " " + properties, videoCaps(kSize));
  }
  /// The names on the last of `frames`.
  Names show(const std::vector<Actor>& actors, int frames = 1) {
    Scene scene;
    for (int frame = 0; frame < frames; ++frame)
      scene = harness_->analyse(toBuffer(frameWith(actors)), sceneWith(actors));
    return namesIn(scene);
  }
  guint64 embeddings() const {
    g_autoptr(GstStructure) stats = nullptr;
    g_object_get(harness_->element("spotidentify"), "stats", &stats, nullptr);
    return g_value_get_uint64(gst_structure_get_value(stats, "embeddings"));
  }

  Scratch gallery_;
  std::optional<Harness> harness_;
};

TEST_F(Identify, KeepsEachLeadsNumberAcrossCutsWithEitherDetector) {
  for (const std::string detector : {"network", "cascade"}) {
    const std::vector<Scene> scenes =
        scenesOf(decoded(samplePath("Megamind.avi")) + " ! spotter detector=" + detector +
                 " ! spotidentify");
    const auto lead = [&](int frame) {
      std::vector<Object> faces = confirmedIn(scenes.at(frame));
      std::erase_if(faces, [](const Object& face) { return face.person == PersonId::None; });
      const auto area = [](const Object& face) { return face.box.area(); };
      return faces.empty() ? PersonId::None : std::ranges::max(faces, {}, area).person;
    };
    EXPECT_EQ(lead(80), lead(190)) << detector;
    EXPECT_EQ(lead(145), lead(260)) << detector;
    EXPECT_EQ((std::set{lead(80), lead(145), PersonId::None}).size(), 3U) << detector;
  }
}

TEST_F(Identify, NamesFacesOfAFileOnTheirFirstFrameAndThenRests) {
  start();
  EXPECT_THAT(show({{kMan, kLeft}, {kWoman, kRight, 2}}), ElementsAre("Bob", "Ann"));
  EXPECT_THAT(show({{kMan, kLeft}, {kWoman, kRight, 2}}, 124), ElementsAre("Bob", "Ann"));
  EXPECT_EQ(embeddings(), 8U) << "Three views to learn each person, and one check.";
}

TEST_F(Identify, GivesAStrangerANumberAndNoName) {
  add("Bob.jpg", encoded(portrait(kManLater)));
  Harness harness(element(), videoCaps(kSize));
  const Scene scene =
      harness.analyse(toBuffer(frameWith({{kWoman, kLeft}})), sceneWith({{kWoman, kLeft}}));
  EXPECT_EQ(scene.objects.at(0).person, PersonId{1});
  EXPECT_EQ(scene.objects.at(0).name, "");
}

TEST_F(Identify, ANameDoesNotPassToAnotherFaceOnTheSameTrack) {
  start();
  EXPECT_THAT(show({{kWoman, kLeft}}, 40), ElementsAre("Ann"));
  EXPECT_THAT(show({{kWoman, kLeft, 1, ObjectState::Lost}}), ElementsAre(""));
  EXPECT_THAT(show({{kMan, kLeft}}), ElementsAre("Bob"));
  show({{kMan, kLeft}}, 40);
  EXPECT_THAT(show({{kWoman, kLeft}}), ElementsAre("Ann")) << "after a cut that nobody saw";
  EXPECT_THAT(show({{kMan, kRight}}), ElementsAre("Bob")) << "after a jump";
}

TEST_F(Identify, ANameDoesNotOutlastADissolve) {
  Harness& harness = start();
  show({{kWoman, kLeft}}, 40);
  const OwnedFrame from = frameWith({{kWoman, kLeft}});
  Names names;
  for (int step = 3; step < 30; ++step) {
    OwnedFrame frame = frameWith({{kMan, kLeft}});
    for (int i = 0; i < kSize.width * kSize.height; ++i) {
      std::uint8_t& level = frame.plane(0).at(i % kSize.width, i / kSize.width);
      level = std::uint8_t(std::lerp(from.luma().at(i % kSize.width, i / kSize.width), level,
                                     std::min(step / 12.0, 1.0)));
    }
    Scene scene = sceneWith({{kMan, kLeft, 2}});
    scene.cut = scene.gradual = step == 3;
    names = namesIn(harness.analyse(toBuffer(frame), scene));
    EXPECT_TRUE(step < 10 || names != Names{"Ann"}) << step;
  }
  EXPECT_THAT(names, ElementsAre("Bob"));
}

TEST_F(Identify, OneFaceShownTwiceIsTwoPeopleAndOneName) {
  const std::vector<Actor> twins{{kMan, kLeft}, {kMan, kRight, 2}};
  Harness& harness = start();
  show(twins, 25);
  const Scene scene = harness.analyse(toBuffer(frameWith(twins)), sceneWith(twins));
  EXPECT_EQ((std::set{scene.objects[0].person, scene.objects[1].person}),
            (std::set{PersonId{1}, PersonId{2}}));
  EXPECT_THAT(namesIn(scene), testing::UnorderedElementsAre("Bob", ""));
}

TEST_F(Identify, ChecksAsOftenAsItIsTold) {
  start("check-interval=0");
  show({{kMan, kLeft}}, 10);
  EXPECT_EQ(embeddings(), 10U);
}

TEST_F(Identify, RemembersPeopleAcrossASeek) {
  Harness& harness = start();
  show({{kWoman, kLeft}, {kMan, kRight, 2}});
  harness.seek(10s);
  const Scene scene =
      harness.analyse(toBuffer(frameWith({{kMan, kLeft}})), sceneWith({{kMan, kLeft}}));
  EXPECT_EQ(scene.objects.at(0).person, PersonId{2});
}

TEST_F(Identify, SpreadsALiveStreamsEmbeddingsAndMakesNoneWhenVeryLate) {
  const std::vector<Actor> actors{{kMan, kLeft}, {kWoman, kRight, 2}};
  const OwnedFrame frame = frameWith(actors);
  identity::Identifier identifier;
  const auto framesToIdentify = [&](Pace pace) {
    identifier.restart();
    int frames = 1;
    for (; frames < 20; ++frames) {
      Scene scene = sceneWith(actors);
      EXPECT_LE(identifier.update(frame.picture(), {40ms, pace, true}, scene).size(), 1U);
      if (std::ranges::count(scene.objects, PersonId::None, &Object::person) == 0)
        break;
    }
    return frames;
  };
  EXPECT_THAT(framesToIdentify(Pace::OnTime), AllOf(testing::Ge(3), testing::Le(5)));
  EXPECT_THAT(framesToIdentify(Pace::Late), AllOf(testing::Ge(4), testing::Le(7)));
  EXPECT_EQ(framesToIdentify(Pace::VeryLate), 20);
}

TEST_F(Identify, DropsTheEmbeddingOfAFaceThatIsGoneBeforeItIsDone) {
  identity::Identifier identifier;
  const auto personOf = [&](Head head, bool live) {
    Scene scene = sceneWith({{head, kLeft}});
    identifier.update(frameWith({{head, kLeft}}).picture(), {40ms, Pace::OnTime, live}, scene);
    return scene.objects[0].person;
  };
  ASSERT_EQ(personOf(kWoman, false), PersonId{1});
  identifier.restart();
  ASSERT_EQ(personOf(kWoman, true), PersonId::None);
  PersonId last{};
  for (int frame = 0; frame < 6; ++frame)
    EXPECT_NE(last = personOf(kMan, true), PersonId{1});
  EXPECT_EQ(last, PersonId{2});
}

TEST_F(Identify, ReadsPicturesAsPeopleHaveThem) {
  const std::pair<std::string, std::string> pictures[] = {
      {"Zoë Ng.JPG", turned(portrait(kManLater))},
      {"Zoë Ng.Png", encoded(portrait(kManLater), "png")},
      {"Zoë Ng/IMG_1.jpeg", encoded(portrait(kManLater, 12))},
      {"Zoë Ng/cropped.jpg", encoded(photograph({{kManLater, kLeft}}, rounded(kLeft), 0.5))},
  };
  for (const char* stray : {".DS_Store", "._Ann.jpg", "Thumbs.db", "notes.txt", "__MACOSX/._a.jpg"})
    add(stray, "no picture");
  for (const auto& [name, contents] : pictures) {
    add(name, contents);
    harness_.emplace(element(), videoCaps(kSize));
    EXPECT_THAT(show({{kMan, kLeft}, {kWoman, kRight, 2}}), ElementsAre("Zoë Ng", "")) << name;
    std::filesystem::remove(gallery_.path(name));
  }
}

TEST_F(Identify, NamesThePictureThatItRefuses) {
  EXPECT_THAT(errorOf(element() + "/absent"), AllOf(HasSubstr("absent"), HasSubstr("NAME.jpg")));
  EXPECT_THAT(errorOf(element()), HasSubstr("has no pictures"));
  add("Bob.jpg", encoded(portrait(kManLater)));
  const std::pair<std::string, std::string> faults[] = {
      {encoded(photograph({}, Box::of(kSize))), "has no face"},
      {encoded(photograph({}, {0, 0, 1, 300})), "has no face"},
      {encoded(photograph({{kMan, kLeft}, {kWoman, kRight}}, Box::of(kSize))), "has 2 faces"},
      {"", "cannot be read"},
      {"<html>", "cannot be read"},
  };
  for (const auto& [contents, cause] : faults) {
    add("Eve/1.jpg", contents);
    EXPECT_THAT(errorOf(element()), HasSubstr("Eve/1.jpg\" " + cause));
  }
  add("Eve/1.jpg", encoded(portrait(kManLater)));
  EXPECT_THAT(errorOf(element()), HasSubstr("\"Bob\" and \"Eve\" have the same face"));
}

TEST_F(Identify, TakesAnotherGalleryWhilePlayingWholeOrNotAtAll) {
  Harness& harness = start();
  show({{kMan, kLeft}});
  const Scratch other;
  other.write("Rob.jpg", encoded(portrait(kManLater)));
  harness.set("spotidentify", "gallery", other.folder());
  EXPECT_THAT(show({{kMan, kLeft}}), ElementsAre("Rob"));
  harness.set("spotidentify", "gallery", other.path("absent"));
  EXPECT_THROW(show({{kMan, kLeft}}), std::exception);
  harness.seek(0s);
  EXPECT_THAT(show({{kMan, kLeft}}), ElementsAre("Rob"));
}

TEST_F(Identify, TellsElementsDownstreamItsNames) {
  start();
  EXPECT_EQ(errorOf("spotter ! " + element() + " ! spotoverlay names=bob"), "");
  EXPECT_THAT(errorOf("spotter ! " + element() + " ! spotoverlay names=Eve"),
              HasSubstr("The names there are \"Ann\", \"Bob\""));
}

TEST_F(Identify, SaysThatItNeedsTracks) {
  Harness& harness = start();
  harness.push(toBuffer(frameWith({})));
  EXPECT_EQ(harness.warnings().size(), 1U);
  EXPECT_THROW(show({{kMan, kLeft, 0}}), std::exception);
  EXPECT_THAT(harness.error(), HasSubstr("Put spottrack before"));
}

TEST(IdentifyModel, ThatIsMissingOrDamagedIsAnErrorWithTheRemedy) {
  const Scratch folder;
  folder.write(identity::kEmbeddingModel, "<html>");
  const ModelPath path(folder.folder());
  EXPECT_THAT(errorOf("spotidentify"), HasSubstr("tools/fetch-models"));
}

}  // namespace
}  // namespace spot::test
