// SPDX-License-Identifier: LGPL-2.1-or-later
// People's names, in every element that selects by them or passes them on.
#include <gmock/gmock.h>
#include <gst/video/navigation.h>

#include "base/names_query.h"
#include "plugins/made_up_objects.h"
#include "scene/names.h"
#include "support/files.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Names = std::vector<std::string>;

/// Has the harness answer as an element with this gallery does.
void offer(Harness& harness, Names names) {
  gst_pad_add_probe(
      harness.get()->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM,
      [](GstPad*, GstPadProbeInfo* info, gpointer data) {
        answerNames(GST_PAD_PROBE_INFO_QUERY(info), *static_cast<Names*>(data));
        return GST_PAD_PROBE_OK;
      },
      new Names(std::move(names)), [](gpointer data) { delete static_cast<Names*>(data); });
}

Object named(BoxF box, int id, const char* name) {
  Object face = faceAt(box, id);
  face.person = PersonId(10 + id);
  face.name = name;
  return face;
}

const Scene kTwoPeople =
    sceneWith({named({40, 100, 40, 40}, 1, "Zoë Strauß"), named({220, 100, 40, 40}, 2, "Bo")});

TEST(Names, NeitherCaseNorNormalFormMatters) {
  EXPECT_EQ(foldName("Zoë Strauß"), foldName("ZOE\u0308 STRAUSS"));
  EXPECT_EQ(foldName("Οδυσσεύς"), foldName("ΟΔΥΣΣΕΎΣ"));
  EXPECT_EQ(foldName("Ada\u00A0King"), foldName("ada king"));
  EXPECT_NE(foldName("Zoë"), foldName("Zoe"));
  EXPECT_EQ(foldName("\xFF"), "\uFFFD");
}

TEST(Names, ChooseWhatIsDrawn) {
  for (const char* choice : {"names=\"ZOE\u0308 STRAUSS\"", "spare-names=bo"}) {
    Harness harness(std::string("spotoverlay draw-labels=false ") + choice, kGrayCanvas);
    offer(harness, {"Bo", "Zoë Strauß"});
    ASSERT_EQ(harness.push(blankBuffer(kGrayCanvas), kTwoPeople), GST_FLOW_OK) << harness.error();
    EXPECT_GT(iou(painted(harness.pull()), Box{40, 100, 40, 40}), 0.7) << choice;
  }
}

TEST(Names, ACaptionThatCanNeverBeFilledInIsWarnedOf) {
  Harness harness("spotoverlay caption={name}", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas), sceneWith({}));
  EXPECT_THAT(harness.warnings(), testing::ElementsAre(HasSubstr("spotidentify")));
}

std::string whoIn(const GstStructure* message) {
  guint person = 0;
  gst_structure_get_uint(message, "person", &person);
  return std::to_string(person) + " " + gst_structure_get_string(message, "name");
}

TEST(Names, AClickOnABodyTellsWhoseItIs) {
  Scene scene = kTwoPeople;
  scene.objects.push_back({{200, 90, 80, 140}, "person"});
  scene.objects[1].parent = 2;
  Harness harness("spotclick", kGrayCanvas);
  harness.push(blankBuffer(kGrayCanvas), scene);
  gst_harness_push_upstream_event(harness.get(), gst_navigation_event_new_mouse_button_press(
                                                     1, 240, 200, GST_NAVIGATION_MODIFIER_NONE));
  EXPECT_EQ(whoIn(harness.messages("spot-click").at(0)), "12 Bo");
}

TEST(Names, StayWithATrackUntilItIsLost) {
  Harness harness("spottrack", kGrayCanvas);
  for (int frame = 0; frame < 5; ++frame)
    EXPECT_EQ(harness.analyse(blankBuffer(kGrayCanvas), kTwoPeople).objects.at(1).name, "Bo");
  EXPECT_EQ(whoIn(harness.messages("spot-track").at(1)), "12 Bo");
  Object last;
  for (int frame = 0; frame < 25; ++frame)
    last = harness.analyse(blankBuffer(kGrayCanvas), sceneWith({})).objects.at(1);
  EXPECT_EQ(last.state, ObjectState::Lost);
  EXPECT_FALSE(isIdentified(last));
}

TEST(Names, GoFromAPhotographToTheBusAndTheExport) {
  const Scratch scratch;
  const std::string caps = videoCaps(kCanvas);
  const OwnedFrame frame = staged(kCanvas, {{100, 60, 120, 120}});
  Harness encoder("videoconvert ! pngenc", caps);
  encoder.push(toBuffer(frame));
  scratch.write("Zoë.png", textOf(encoder.pull().get()));
  Pipeline trial("videotestsrc num-buffers=1 ! spotidentify ! fakesink");
  if (!trial.run() && trial.error().find("fetch-models") != std::string::npos)
    GTEST_SKIP() << trial.error();

  Harness harness("spotdetect networks=face ! spottrack ! spotidentify gallery=" +
                      test::quoted(scratch.folder()) + " ! spotexport names=ZOË",
                  caps);
  std::string line;
  for (int i = 0; i < 25; ++i) {
    ASSERT_EQ(harness.push(toBuffer(frame)), GST_FLOW_OK) << harness.error();
    line = textOf(harness.pull().get());
  }
  EXPECT_THAT(line, HasSubstr(R"("person":1,"name":"Zoë")"));
  const std::vector<const GstStructure*> messages = harness.messages("spot-identify");
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_EQ(whoIn(messages[0]), "1 Zoë");
}

TEST(Names, OfSeveralFilesAddUp) {
  const Scratch scratch;
  const auto importing = [&](const std::string& name) {
    const std::string line =
        R"({"frame":0,"objects":[{"x":1,"y":1,"width":9,"height":9,"name":")" + name + "\"}]}";
    return "spotimport location=" + test::quoted(scratch.write(name, line)) + " ! ";
  };
  const std::string files = importing("Zoë") + importing("Bo");
  Harness harness(files + "spotexport names=ZOË,bo spare-names=Bo", kGrayCanvas);
  ASSERT_EQ(harness.push(blankBuffer(kGrayCanvas)), GST_FLOW_OK) << harness.error();
  EXPECT_THAT(textOf(harness.pull().get()), AllOf(HasSubstr("Zoë"), testing::Not(HasSubstr("Bo"))));

  Pipeline mistyped("videotestsrc num-buffers=1 ! " + files +
                    "queue ! spoteffect names=Bob ! fakesink");
  EXPECT_FALSE(mistyped.run());
  EXPECT_THAT(mistyped.error(), HasSubstr("are \"Bo\", \"Zoë\"."));
}

class Selecting : public testing::TestWithParam<std::string> {};

TEST_P(Selecting, AnUnknownNameIsAnErrorThatListsTheKnown) {
  Harness harness(GetParam() + " spare-names=Bo,Zoe", kGrayCanvas);
  offer(harness, {"Zoë"});
  offer(harness, {"Bo", "Zoë"});
  EXPECT_EQ(harness.push(blankBuffer(kGrayCanvas), kTwoPeople), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), AllOf(HasSubstr("spare-names: "), HasSubstr("called \"Zoe\"."),
                                     HasSubstr("are \"Bo\", \"Zoë\".")));
}

TEST_P(Selecting, NamesThatNothingGivesAreAnError) {
  Harness harness(GetParam() + " names=Bo", kGrayCanvas);
  EXPECT_EQ(harness.push(blankBuffer(kGrayCanvas), kTwoPeople), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), HasSubstr("names: nothing upstream gives names"));
}

TEST_P(Selecting, AnUnknownNameSetWhilePlayingIsPutBack) {
  Harness harness(GetParam() + " names=Bo", kGrayCanvas);
  offer(harness, {"Bo"});
  ASSERT_EQ(harness.push(blankBuffer(kGrayCanvas), kTwoPeople), GST_FLOW_OK) << harness.error();
  harness.set(GetParam().c_str(), "names", "Bob");
  EXPECT_EQ(harness.push(blankBuffer(kGrayCanvas), kTwoPeople), GST_FLOW_ERROR);
  g_autofree char* names = nullptr;
  g_object_get(harness.element(GetParam().c_str()), "names", &names, nullptr);
  EXPECT_STREQ(names, "Bo");
}

INSTANTIATE_TEST_SUITE_P(Names, Selecting,
                         testing::Values("spotclick", "spoteffect", "spotexport", "spotoverlay"));

}  // namespace
}  // namespace spot::test
