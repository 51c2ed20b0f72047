// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/exporter.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <pugixml.hpp>

namespace spot::formats {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using enum ObjectState;

const std::string kAwkward = "<b>\"-->&\\ Zoë";

Object face(int id, ObjectState state = Confirmed) {
  return {{812, 240, 160, 160}, "face", 0.93F, TrackId(id), -1, state};
}

Record recordOf(int frame, std::vector<Object> objects) {
  Record record;
  record.frame = frame;
  record.time = frame * 40ms;
  record.duration = 40ms;
  record.scene.size = {1920, 1080};
  record.scene.objects = std::move(objects);
  return record;
}

class Export : public testing::Test {
 protected:
  std::string write(Record record) { return joined(exporter_.write(std::move(record), options_)); }
  std::string finish() { return joined(exporter_.finish(options_)); }
  static std::string joined(const Exporter::Pieces& pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), std::string());
  }

  Exporter exporter_;
  ExportOptions options_;
};

TEST_F(Export, WritesTheDocumentedJson) {
  EXPECT_EQ(write(recordOf(0, {face(1)})),
            R"({"version":1,"frame":0,"time":0.0,"duration":0.04,"width":1920,"height":1080,)"
            R"("cut":false,"objects":[{"id":1,"label":"face","x":812,"y":240,"width":160,)"
            R"("height":160,"confidence":0.93}]})"
            "\n");
  EXPECT_FALSE(Json::parse(write(recordOf(1, {face(0)})))["objects"][0].contains("id"));
}

TEST_F(Export, WritesTheWindowOfAReframedPicture) {
  Record record = recordOf(0, {});
  record.scene.crop = {656, 0, 608, 1080};
  EXPECT_THAT(write(record), HasSubstr(R"(,"crop":{"x":656,"y":0,"width":608,"height":1080},)"));
}

TEST_F(Export, KeepsWildBoxesAndConfidencesInRange) {
  const Json objects = Json::parse(write(recordOf(0, {{{1919.8F, -50, 300, 50.1F}, "corner", NAN},
                                                      {{NAN, 0, 10, 10}, "nowhere"},
                                                      {{3000, 0, 10, 10}, "outside"},
                                                      {{0, 0, 9, 9}, "\xFF", 7}})))["objects"];
  EXPECT_EQ(objects, Json::parse(R"([
    {"label":"corner","x":1919,"y":0,"width":1,"height":1,"confidence":0},
    {"label":"\ufffd","x":0,"y":0,"width":9,"height":9,"confidence":1}])"));
}

TEST_F(Export, LeavesOutWhatIsNotChosenAndKeepsParentsRight) {
  const Object eye{{850, 280, 20, 10}, "eye", 1, TrackId::None, 2};
  const Record record = recordOf(0, {face(1, Tentative), face(2, Lost), face(3), eye});
  const auto written = [&](const char* key) {
    std::vector<int> values;
    const Json line = Json::parse(write(record));
    for (const Json& object : line["objects"])
      values.push_back(object.value(key, -1));
    return values;
  };
  EXPECT_THAT(written("id"), ElementsAre(3, -1));
  EXPECT_THAT(written("parent"), ElementsAre(-1, 0));
  options_.unconfirmed = true;
  EXPECT_THAT(written("id"), ElementsAre(1, 2, 3, -1));
  options_.selection = Selection("2,3", "", "");
  EXPECT_THAT(written("parent"), ElementsAre(-1, -1, 1));
  options_.selection = Selection("", "eye", "");
  EXPECT_THAT(written("parent"), ElementsAre(-1));
}

TEST_F(Export, WritesMotFromOne) {
  options_.format = ExportFormat::Mot;
  EXPECT_EQ(write(recordOf(0, {face(7), {{0, 0.256F, 10.5F, 20}, "x"}})),
            "1,7,813,241,160,160,0.93,-1,-1,-1\n1,-1,1,1.26,10.5,20,1,-1,-1,-1\n");
  EXPECT_EQ(write(recordOf(1, {})), "");

  Record turned = recordOf(2, {face(7)});
  turned.orientation.transpose = true;
  EXPECT_EQ(write(turned), "3,7,241,813,160,160,0.93,-1,-1,-1\n");
}

TEST_F(Export, CutsJsonDownToEvents) {
  options_.eventsOnly = true;
  std::vector<std::string> events;
  const auto note = [&](const Exporter::Pieces& lines) {
    for (const std::string& line : lines) {
      const Json json = Json::parse(line);
      events.push_back(json["frame"].dump() + " " + std::string(json["event"]) + " " +
                       json["object"]["id"].dump());
    }
  };
  const std::vector<std::vector<Object>> frames = {{face(1, Tentative), face(9, Tentative)},
                                                   {face(1)},
                                                   {face(1)},
                                                   {face(1, Lost)},
                                                   {face(1, Lost)},
                                                   {face(1)},
                                                   {},
                                                   {face(2)}};
  for (int frame = 0; frame < int(frames.size()); ++frame) {
    Record record = recordOf(frame, frames[frame]);
    record.analyzed = frame != 6;
    note(exporter_.write(record, options_));
  }
  note(exporter_.finish(options_));
  EXPECT_THAT(events,
              ElementsAre("1 start 1", "3 lost 1", "5 found 1", "7 end 1", "7 start 2", "7 end 2"));

  EXPECT_FALSE(exporter_.takeWarning());
  write(recordOf(8, {face(0)}));
  EXPECT_THAT(exporter_.takeWarning(), testing::Optional(HasSubstr("spottrack")));
}

TEST_F(Export, WritesWebVttWhoseLabelsStayText) {
  options_.format = ExportFormat::WebVtt;
  EXPECT_EQ(write(recordOf(0, {})), "WEBVTT\n\n");
  const std::string label = kAwkward + "\n\n";
  const std::string cue = write(recordOf(90'001, {{{0, 0, 9, 9}, label}}));
  const std::string times = "01:00:00.040 --> 01:00:00.080\n";
  ASSERT_THAT(cue, testing::StartsWith(times));
  const std::string payload = cue.substr(times.size());
  EXPECT_EQ(payload.substr(payload.find_first_of("<>&\n")), "\n\n");
  EXPECT_EQ(Json::parse(payload)["objects"][0]["label"], label);
  EXPECT_EQ(finish(), "");

  EXPECT_EQ(write(recordOf(5, {face(1)})), "");
  EXPECT_THAT(exporter_.takeWarning(), testing::Optional(HasSubstr("went back")));
  exporter_.rewind();
  EXPECT_THAT(write(recordOf(5, {face(1)})), testing::StartsWith("WEBVTT\n\n00:00:00.200 --> "));
}

TEST_F(Export, WritesOnvifWithYUpwards) {
  options_.format = ExportFormat::Onvif;
  EXPECT_EQ(write(recordOf(0, {})), "");
  Record record = recordOf(1, {{{480, 270, 480, 135}, "face", 0.9F, TrackId(7)}});
  record.utc = 1'798'873'200s + 40ms;
  EXPECT_EQ(
      write(record),
      R"(<tt:MetadataStream xmlns:tt="http://www.onvif.org/ver10/schema"><tt:VideoAnalytics>)"
      R"(<tt:Frame UtcTime="2027-01-02T07:00:00.040Z"><tt:Object ObjectId="7"><tt:Appearance>)"
      R"(<tt:Shape><tt:BoundingBox left="-0.5" top="0.5" right="0" bottom="0.25"/>)"
      R"(<tt:CenterOfGravity x="-0.25" y="0.375"/></tt:Shape><tt:Class>)"
      R"(<tt:Type Likelihood="0.9">HumanFace</tt:Type></tt:Class></tt:Appearance></tt:Object>)"
      "</tt:Frame></tt:VideoAnalytics></tt:MetadataStream>\n");

  // An id that is only lost may come back, so it is not deleted yet.
  EXPECT_THAT(write(recordOf(2, {face(7, Lost)})),
              testing::AllOf(HasSubstr("tt:Frame"), Not(HasSubstr("ObjectId"))));
  EXPECT_EQ(write(recordOf(3, {face(7, Lost)})), "");
  EXPECT_THAT(write(recordOf(4, {})), HasSubstr(R"(<tt:Delete ObjectId="7"/>)"));
  EXPECT_THAT(finish(), IsEmpty());
}

TEST_F(Export, WritesOnvifWhoseLabelsStayText) {
  options_.format = ExportFormat::Onvif;
  Record record = recordOf(0, {{{0, 0, 9, 9}, kAwkward + "\x01\n"}});
  record.source = kAwkward;
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(write(record).c_str()));
  EXPECT_EQ(document.select_node("//tt:Type").node().text().get(), kAwkward + "  ");
  EXPECT_EQ(document.select_node("//@Source").attribute().value(), kAwkward);
}

TEST_F(Export, WritesOnvifsClassesAndNoCharacterThatXmlLacks) {
  options_.format = ExportFormat::Onvif;
  for (const auto& [label, type] : {std::pair{"plate", "LicensePlate"},
                                    {"cat", "Animal"},
                                    {"Person", "Human"},
                                    {"bus", "Vehicle"},
                                    {"motorcycle", "Bike"},
                                    {"a\uFFFF\uFFFEz", "a\uFFFD\uFFFDz"}}) {
    EXPECT_THAT(write(recordOf(0, {{{0, 0, 9, 9}, label}})),
                HasSubstr(std::string(">") + type + "</tt:Type></tt:Class>"));
  }
  EXPECT_THAT(write(recordOf(0, {{{0, 0, 9, 9}, "bus"}})),
              HasSubstr(R"(<tt:VehicleInfo><tt:Type Likelihood="1">Bus</tt:Type>)"));
}

/// Each as its topic's last word, its operation, its rule and its data.
std::vector<std::string> notificationsIn(const std::string& text) {
  pugi::xml_document document;
  document.load_string(text.c_str());
  std::vector<std::string> lines;
  for (const pugi::xpath_node& found : document.select_nodes("/*/tt:Event/*")) {
    const std::string topic = found.node().child_value("wsnt:Topic");
    std::string& line = lines.emplace_back(topic.substr(topic.rfind('/') + 1));
    for (const pugi::xpath_node& value :
         found.node().select_nodes(".//@PropertyOperation | .//*[@Name!='VideoSource']/@Value"))
      line += std::string(" ") + value.attribute().value();
  }
  return lines;
}

TEST_F(Export, WritesZonesAsOnvifsRulesWhenTheyChange) {
  using testing::UnorderedElementsAre;
  options_.format = ExportFormat::Onvif;
  Record record = recordOf(0, {});
  std::vector<zones::Rule>& rules = record.zones.rules;
  rules = {{"<a>", {{0, 0}, {9, 0}, {9, 9}}}, {"gate", {{0, 0}, {9, 9}}}};
  EXPECT_THAT(notificationsIn(write(record)),
              UnorderedElementsAre(
                  "Counter Initialized <a>:in 0", "Counter Initialized <a>:out 0",
                  "Counter Initialized gate:in 0", "Counter Initialized gate:out 0",
                  "OccupancyCounter Initialized <a> 0", "ObjectsInside Initialized <a>   false"));
  EXPECT_EQ(write(record), "");

  rules[0].tallies = {{"face", 2, 0}};
  rules[0].occupants = {{face(3), 1500ms}, {face(4)}};
  rules[1].tallies = {{"face", 0, 1}};
  record.zones.events = {{zones::Event::Type::Cross, "gate", face(3), zones::Direction::Out}};
  EXPECT_THAT(notificationsIn(write(record)),
              UnorderedElementsAre("Crossed gate 3 HumanFace out", "Counter Changed gate:out 1",
                                   "Counter Changed <a>:in 2", "OccupancyCounter Changed <a> 2",
                                   "ObjectsInside Changed <a> 3 4 HumanFace HumanFace true"));
  EXPECT_THAT(notificationsIn(finish()),
              UnorderedElementsAre("Left <a> 3 HumanFace PT1.5S", "Left <a> 4 HumanFace PT0.0S",
                                   "Counter Changed <a>:out 2", "OccupancyCounter Changed <a> 0",
                                   "ObjectsInside Changed <a>   false"));
  EXPECT_THAT(notificationsIn(write(recordOf(1, {}))),
              testing::Contains("Counter Deleted gate:out 1"));
}

Object named(int person, const std::string& name) {
  Object object = face(7);
  object.person = PersonId(person);
  object.name = name;
  return object;
}

TEST_F(Export, WritesWhoItIsInJsonAndWebVtt) {
  EXPECT_THAT(write(recordOf(0, {named(3, "Zoë")})),
              HasSubstr(R"("confidence":0.93,"person":3,"name":"Zoë"})"));
  options_.format = ExportFormat::WebVtt;
  const std::string cue = write(recordOf(1, {named(3, kAwkward)}));
  const std::string payload = cue.substr(cue.find('{'));
  EXPECT_EQ(payload.find_first_of("<>&"), payload.npos);
  EXPECT_EQ(Json::parse(payload)["objects"][0]["name"], kAwkward);
}

TEST_F(Export, HasAnEventForEachChangeOfIdentity) {
  options_.eventsOnly = true;
  write(recordOf(0, {face(7)}));
  for (const Object& object : {named(3, ""), named(3, "Bo"), face(7)}) {
    const Json line = Json::parse(write(recordOf(1, {object})));
    EXPECT_EQ(line["event"], "identify");
    EXPECT_EQ(line["object"].value("person", 0), int(object.person));
    EXPECT_EQ(line["object"].value("name", ""), object.name);
    EXPECT_EQ(write(recordOf(2, {object})), "");
  }
}

TEST_F(Export, WritesWhoItIsInOnvifAndOneEventForAName) {
  options_.format = ExportFormat::Onvif;
  pugi::xml_document document;
  const auto valueAt = [&](const char* path) {
    return std::string(document.select_node(path).attribute().value());
  };
  for (int frame = 0; frame < 3; ++frame) {
    const std::string name = frame > 0 ? kAwkward : "";
    ASSERT_TRUE(document.load_string(write(recordOf(frame, {named(3, name)})).c_str()));
    EXPECT_EQ(valueAt("//tt:Object/tt:Extension/spot:Identity/@Person"), "3");
    EXPECT_EQ(valueAt("//spot:Identity/@Name"), name);
    EXPECT_EQ(valueAt("/*/tt:Event//*[@Name='EnrollmentID']/@Value"), frame == 1 ? name : "");
    EXPECT_EQ(valueAt("/*/tt:Event//tt:ObjectId/@ObjectId"), frame == 1 ? "7" : "");
  }
}

}  // namespace
}  // namespace spot::formats
