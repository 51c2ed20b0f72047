// SPDX-License-Identifier: LGPL-2.1-or-later
// The zones meta, and what the exporter and the overlay make of it.
#include "base/zones_meta.h"

#include <gmock/gmock.h>

#include "meta/spot.h"
#include "support/files.h"
#include "zones_floor.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Zones, TheMetaIsScaledWithThePictureAndHoldsTheRulesOfTwoElements) {
  Floor floor(kDoor + "! " + kGate +
              "! videoscale ! capsfilter caps=video/x-raw,width=160,height=120");
  floor.walk({120});
  const zones::Report report = readZones(floor.show({walker({180, 200})}).get()).value();
  Object half = walker({});
  half.box = {82.5F, 40, 15, 60};
  const zones::Tally one{"person", 1, 0};
  EXPECT_EQ(
      report,
      (zones::Report{{160, 120},
                     {{"door", {{50, 50}, {100, 50}, {100, 120}, {50, 120}}, {one}, {{half, 40ms}}},
                      {"gate", {{80, 110}, {80, 50}}, {one}}},
                     {{zones::Event::Type::Cross, "gate", half}}}));
}

#if GST_CHECK_VERSION(1, 28, 0)
TEST(Zones, TheMetaIsSerializedAndKeepsALinesSidesInAMirror) {
  Floor floor(kDoor + "lines=gate:150,220,150,100 ! videoflip video-direction=horiz");
  floor.walk({120});
  const BufferPtr frame = floor.show({walker({250, 200}), walker({120, 200}, 2)});
  const zones::Report report = readZones(frame.get()).value();
  EXPECT_THAT(report.rules.at(1).points, ElementsAre(PointF{170, 100}, PointF{170, 220}));

  g_autoptr(GByteArray) bytes = g_byte_array_new();
  ASSERT_TRUE(gst_meta_serialize_simple(&gst_buffer_get_spot_zones_meta(frame.get())->meta, bytes));
  const BufferPtr received(gst_buffer_new());
  guint32 used = 0;
  ASSERT_TRUE(gst_meta_deserialize(received.get(), bytes->data, bytes->len, &used));
  EXPECT_EQ(readZones(received.get()), report);
}
#endif

TEST(Zones, AreDrawnWithAnArrowToALinesInnerSideAndTheirCounts) {
  const std::string overlay = "! spotoverlay draw-boxes=false draw-labels=false ";
  const auto level = [](const BufferPtr& frame, int x, int y) {
    return byteAt(frame.get(), y * kCanvas.width + x);
  };
  const auto above = [](const BufferPtr& frame) {
    return textOf(frame.get()).substr(0, 97 * kCanvas.width);
  };
  Floor gate(kGate + overlay);
  const BufferPtr before = gate.show({walker({120, 200})});
  EXPECT_GT(level(before, 160, 200), 128);
  EXPECT_GT(level(before, 165, 160), 128);
  EXPECT_EQ(level(before, 155, 160), 0);
  EXPECT_TRUE(above(gate.show({walker({130, 200})})) == above(before));
  EXPECT_FALSE(above(gate.show({walker({200, 200})})) == above(before));

  Floor door("spotzones zones=door:100,100,200,100,900000,900000 " + overlay);
  const BufferPtr empty = door.show({});
  EXPECT_GT(level(empty, 220, 220), 128);
  EXPECT_EQ(level(empty, 200, 150), 0);
  EXPECT_NE(level(door.show({walker({200, 150})}), 150, 100), level(empty, 150, 100));
  door.set("spotoverlay", "draw-zones", "false");
  EXPECT_TRUE(painted(door.show({})).empty());
}

TEST(Zones, AreExportedInAFileThatStillOpens) {
  Floor floor(kDoor + "lines=gate:160,220,160,100 ! spotexport");
  std::string file = textOf(floor.show({walker({120, 200}), walker({120, 200}, 2)}).get());
  const std::string line = textOf(floor.show({walker({250, 200}), walker({120, 200}, 2)}).get());
  EXPECT_THAT(
      line,
      testing::EndsWith(
          R"(}],"events":[{"type":"leave","name":"door","id":1,"label":"person","dwell":0.04},)"
          R"({"type":"cross","name":"gate","id":1,"label":"person","direction":"in"}],)"
          R"("counts":{"door":{"count":1,"in":2,"out":1,"ids":[2],"dwell":[0.04],)"
          R"("labels":{"person":{"count":1,"in":2,"out":1}}},)"
          R"("gate":{"in":1,"out":0,"labels":{"person":{"in":1,"out":0}}}}})"
          "\n"));

  const Scratch scratch;
  Harness replay("spotimport location=" + scratch.write("tracks", file += line) + " ! " + kDoor +
                     "lines=gate:160,220,160,100 ! spotexport",
                 kGrayCanvas);
  std::string again;
  for (int frame = 0; frame < 2; ++frame) {
    replay.push(blankBuffer(kGrayCanvas));
    again += textOf(replay.pull().get());
  }
  EXPECT_EQ(again, file);
}

TEST(Zones, TheLastEventsOfAStreamEmptyTheZones) {
  Floor floor(kDoor + "! spotexport events=true");
  floor.push(blankBuffer(kGrayCanvas), sceneWith({walker({150, 200})}));
  floor.end();
  Lines lines;
  while (const BufferPtr line = floor.pull())
    lines.push_back(textOf(line.get()));
  EXPECT_THAT(lines,
              ElementsAre(HasSubstr(R"("event":"start")"),
                          AllOf(HasSubstr(R"("event":"enter","object":{"id":1,)"),
                                HasSubstr(R"("name":"door")"), HasSubstr(R"("count":1)")),
                          HasSubstr(R"("event":"end")"),
                          AllOf(HasSubstr(R"("event":"leave")"), HasSubstr(R"("count":0)"))));
  EXPECT_THAT(floor.events(), ElementsAre("enter 1", "leave 1"));
}

TEST(Zones, OnvifDocumentsCarryTheirUnixTime) {
  Floor floor(kDoor + "! spotexport format=onvif start-time=2027-01-02T07:00:00Z");
  const BufferPtr document = floor.show({walker({150, 200})}, 2);
  g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-unix");
  const auto* stamp = gst_buffer_get_reference_timestamp_meta(document.get(), clock);
  ASSERT_TRUE(stamp);
  EXPECT_EQ(Duration(stamp->timestamp), 1'798'873'200s + 40ms);
}

}  // namespace
}  // namespace spot::test
