// SPDX-License-Identifier: LGPL-2.1-or-later
// What spotzones counts and posts.
#include <gmock/gmock.h>

#include "base/zones_meta.h"
#include "meta/spot.h"
#include "zones_floor.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Zones, CountsACrossingEachWayAndAWavererOnce) {
  Floor floor(kGate);
  floor.walk({120, 150, 165, 152, 160, 170, 149, 171});
  EXPECT_THAT(floor.crossings(), IsEmpty());
  floor.walk({173, 155, 170, 200});
  EXPECT_THAT(floor.crossings(), ElementsAre("in"));
  floor.walk({100});
  EXPECT_THAT(floor.crossings(), ElementsAre("in", "out"));
  EXPECT_EQ(floor.totals(), "1 1");
}

TEST(Zones, ALineEndsAtItsEndsAndIsJudgedAtTheFeet) {
  Floor floor(kGate);
  floor.walk({100, 220}, 235);
  floor.walk({220, 100}, 95);
  floor.walk({100, 165});
  floor.walk({165, 100}, 235);
  EXPECT_THAT(floor.crossings(), IsEmpty());
}

TEST(Zones, FeetAreAtTheBottomOfTheUprightPicture) {
  // The frame's right side is shown at the bottom.
  Floor floor("spotzones zones=right:110,0,320,0,320,240,110,240;low:0,190,320,190,320,240,0,240");
  floor.show({});
  gst_harness_push_event(floor.get(), gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION,
                                                                         "rotate-90", nullptr)));
  floor.show({walker({100, 200})});
  EXPECT_THAT(floor.said("spot-zone", {"name"}), ElementsAre("right"));
}

TEST(Zones, CountsOneWhoCrossesUnseenOrOnProbationButNoGuess) {
  Floor floor(kGate);
  floor.show({walker({120, 200}, 1), walker({120, 200}, 2),
              walker({120, 200}, 3, ObjectState::Tentative),
              walker({120, 200}, 4, ObjectState::Tentative)});
  floor.show({walker({200, 200}, 1, ObjectState::Lost), walker({200, 200}, 2, ObjectState::Lost),
              walker({200, 200}, 3, ObjectState::Tentative),
              walker({200, 200}, 4, ObjectState::Tentative)});
  EXPECT_THAT(floor.events(), IsEmpty());
  floor.show({walker({210, 200}, 1), walker({210, 200}, 3)});
  EXPECT_THAT(floor.events(), ElementsAre("cross 1", "cross 3"));
}

TEST(Zones, CountsOneWhoVanishesPastALineButNotOneWhoOnlyStoodOnIt) {
  Floor floor(kGate);
  floor.show({walker({120, 200}, 1), walker({155, 200}, 2)});
  floor.show({walker({165, 200}, 1), walker({165, 200}, 2)});
  floor.show({});
  EXPECT_THAT(floor.events(), ElementsAre("cross 1"));
}

TEST(Zones, AVisitHasOneEntryOneExitAndItsDwellTime) {
  Floor floor(kDoor);
  floor.walk({80, 101, 95, 103, 90, 150});
  floor.show({walker({300, 200}, 1, ObjectState::Lost)}, 50);
  floor.walk({150, 211, 213});
  EXPECT_THAT(
      floor.said("spot-zone", {"type", "name", "label", "dwell", "stream-time"}),
      ElementsAre("enter door person 0 40000000", "leave door person 2280000000 2320000000"));
  EXPECT_THAT(floor.said("spot-count", {"label", "count", "in", "out"}),
              ElementsAre(" 0 0 0", "person 1 1 0", " 1 1 0", "person 0 1 1", " 0 1 1"));
}

TEST(Zones, OneWhoIsGoneLeavesWithItsTrackOrAfterTheMemory) {
  Floor floor(kDoor + "memory=200000000");
  Object imported = walker({150, 200}, 3);
  imported.origin = ObjectOrigin::Imported;
  floor.show({walker({150, 200}, 1), walker({150, 200}, 2), imported}, 5);
  floor.show({walker({150, 200}, 2, ObjectState::Lost)}, 6);
  EXPECT_THAT(floor.said("spot-zone", {"id", "dwell", "stream-time"}),
              ElementsAre("1 0 0", "2 0 0", "3 0 0", "1 160000000 200000000",
                          "2 160000000 400000000", "3 160000000 400000000"));
}

TEST(Zones, OneWhoWasOnlyGlimpsedIsAwaitedForHalfOfTheMemory) {
  Floor floor(kDoor + "memory=400000000");
  floor.show({walker({150, 200}, 1)}, 7);
  floor.show({walker({150, 200}, 1), walker({150, 200}, 2)});
  floor.show({walker({150, 200}, 1, ObjectState::Lost), walker({150, 200}, 2, ObjectState::Lost)},
             10);
  EXPECT_THAT(
      floor.said("spot-zone", {"type", "id", "stream-time"}),
      ElementsAre("enter 1 0", "enter 2 280000000", "leave 2 520000000", "leave 1 640000000"));
}

TEST(Zones, AConcaveZoneHoldsWhatIsInItDownToThePicturesEdge) {
  Floor floor(
      "spotzones zones=\"U: (20, 100) (60, 100) (60, 200) (260, 200) (260, 100) (300, 100) "
      "(300, 239) (20, 239) (20, 100);\"");
  floor.show({walker({160, 150}, 1), walker({40, 150}, 2), walker({160, 270}, 3),
              walker({10, 200}, 4), walker({40, 200}, 5)});
  EXPECT_THAT(floor.events(), ElementsAre("enter 2", "enter 3", "enter 5"));
}

TEST(Zones, CountsTheChosenLabelsEachByItselfAndElseNoParts) {
  const std::vector<Object> objects = {walker({150, 200}),
                                       {{140, 125, 20, 20}, "face", 1, TrackId(2), 0},
                                       {{110, 150, 60, 40}, "Car", 1, TrackId(3)}};
  Floor any(kDoor);
  any.show(objects);
  EXPECT_THAT(any.said("spot-count", {"label", "count"}), ElementsAre("person 1", "car 1", " 2"));
  Floor chosen(kDoor + "labels=face,car,dog");
  const BufferPtr frame = chosen.show(objects);
  EXPECT_THAT(chosen.said("spot-count", {"label", "count"}),
              ElementsAre("face 1", "car 1", "dog 0", " 2"));

  const GstSpotZonesMeta* meta = gst_buffer_get_spot_zones_meta(frame.get());
  GstSpotTally tally;
  EXPECT_TRUE(gst_spot_zones_meta_get_tally(meta, "door", "car", &tally) && tally.n_in == 1);
  EXPECT_TRUE(gst_spot_zones_meta_get_tally(meta, "door", nullptr, &tally) && tally.n_in == 2);
  EXPECT_FALSE(gst_spot_zones_meta_get_tally(meta, "window", nullptr, &tally));
  GstSpotZoneEvent event;
  EXPECT_TRUE(gst_spot_zones_meta_get_event(meta, 1, &event) && event.object.id == 3);
  EXPECT_FALSE(gst_spot_zones_meta_get_event(meta, 2, &event));
}

TEST(Zones, ABreakInThePictureEmptiesTheZonesAndKeepsTheTotals) {
  const auto gap = [](Floor& floor, Duration length) {
    gst_harness_push_event(floor.get(), gst_event_new_gap(0, length.count()));
  };
  const std::function<void(Floor&)> breaks[] = {
      [](Floor& floor) { floor.seek(0s); },
      [&](Floor& floor) { gap(floor, 5s); },
      [](Floor& floor) {
        gst_harness_push_event(floor.get(), gst_event_new_stream_start("another"));
      },
  };
  for (const auto& interrupt : breaks) {
    Floor floor(kDoor + "lines=gate:160,220,160,100");
    floor.walk({120, 180});
    gap(floor, 1s);
    floor.setCaps(videoCaps(kCanvas, "GRAY8", 30));
    EXPECT_THAT(floor.events(), ElementsAre("enter 1", "cross 1"));
    interrupt(floor);
    EXPECT_EQ(floor.events().back(), "leave 1");

    const zones::Report report = readZones(floor.show({walker({120, 200})}).get()).value();
    EXPECT_EQ(report.rules.at(0).total(), (zones::Tally{"", 2, 1}));
    EXPECT_EQ(report.rules.at(1).total(), (zones::Tally{"", 1, 0}));
    EXPECT_EQ(report.events.size(), 2U);
  }
}

TEST(Zones, NobodyCrossesALineByACutMissingFramesOrANewSize) {
  Floor floor(kGate);
  floor.walk({120});
  Scene cut = sceneWith({walker({200, 200})});
  cut.cut = true;
  floor.push(blankBuffer(kGrayCanvas), cut);
  BufferPtr late = blankBuffer(kGrayCanvas);
  late->pts = 60 * GST_SECOND;
  floor.push(std::move(late), sceneWith({walker({120, 200})}));
  Scene wider = sceneWith({walker({200, 200})});
  wider.size = {400, 240};
  floor.setCaps(videoCaps(wider.size));
  BufferPtr next = blankBuffer(videoCaps(wider.size));
  next->pts = 60'040 * GST_MSECOND;
  floor.push(std::move(next), wider);
  EXPECT_THAT(floor.events(), IsEmpty());
}

TEST(Zones, KeepTheirPlaceInThePictureAtANewSize) {
  Floor floor(kGate);
  floor.walk({120, 200});
  constexpr Size kDoubled{640, 480};
  floor.setCaps(videoCaps(kDoubled));
  const auto walk = [&](std::initializer_list<float> xs) {
    for (const float x : xs) {
      Scene scene = sceneWith({walker({x, 400})});
      scene.size = kDoubled;
      floor.push(blankBuffer(videoCaps(kDoubled)), scene);
    }
  };
  walk({120, 300});
  EXPECT_THAT(floor.crossings(), ElementsAre("in"));
  floor.set("spotzones", "margin", "0.05");
  walk({340});
  EXPECT_THAT(floor.crossings(), ElementsAre("in", "in"));
  floor.set("spotzones", "lines", "gate:400,440,400,200");
  walk({380, 420});
  EXPECT_EQ(floor.totals(), "3 0");
  EXPECT_THAT(floor.warnings(), IsEmpty());
}

TEST(Zones, TotalsOutlastAnEditAndEndAtAReset) {
  Floor floor(kDoor);
  floor.walk({150, 250, 150});
  floor.set("spotzones", "zones", "door:90,90,210,90,210,240,90,240");
  floor.walk({150});
  EXPECT_EQ(floor.totals(), "2 1");
  g_signal_emit_by_name(floor.element("spotzones"), "reset");
  floor.walk({150});
  EXPECT_EQ(floor.totals(), "1 0");
  floor.set("spotzones", "zones", "");
  floor.walk({150});
  EXPECT_THAT(floor.events(), ElementsAre("enter 1", "leave 1", "enter 1", "leave 1"));
}

TEST(Zones, RefusesAMalformedZoneOrLineByName) {
  const std::pair<std::string, const char*> cases[] = {
      {"zones=a:0,0,9,0,9,9;Küche:0,0,9,9", "zones: \"Küche\" has 2 corners"},
      {"zones=till:0,0,9,0,9", "\"till\" has 5 numbers"},
      {"zones=till:0,0,9,0,9,nan", R"(in "till", "nan" is not a number)"},
      {"zones=till:0,0,5,5,9,9", "\"till\" has no area"},
      {"zones=till:0,0,9,9,9,0,0,9", "\"till\" has sides that cross"},
      {"zones=till:400,0,500,0,500,90", "\"till\" is outside the 320x240 frame"},
      {"zones=till:0.1,0.1,0.9,0.1,0.9,0.9", "\"till\" lies within one pixel"},
      {"zones=0,0,9,0,9,9", "\"0,0,9,0,9,9\" has no name"},
      {"lines=gate:0,0,9,0,9,9", "lines: \"gate\" has 3 points"},
      {"lines=gate:5,5,5,5", "\"gate\" has no length"},
      {"lines=A:0,0,9,9 zones=a:0,0,9,0,9,9", "\"A\" is the name of another"},
      {"lines=a:0,0,9,9 ! spotzones lines=a:0,0,9,9", "called \"a\" too"},
  };
  for (const auto& [settings, cause] : cases) {
    Pipeline pipeline(canvasSource("num-buffers=1") + " ! spotzones " + settings + " ! fakesink");
    EXPECT_FALSE(pipeline.run());
    EXPECT_THAT(pipeline.error(), HasSubstr(cause));
  }
}

TEST(Zones, WarnsOfObjectsWithoutIds) {
  Floor floor(kDoor);
  floor.show({walker({150, 200}, 0)}, 2);
  EXPECT_THAT(floor.warnings(), ElementsAre(HasSubstr("Put spottrack before")));
}

}  // namespace
}  // namespace spot::test
