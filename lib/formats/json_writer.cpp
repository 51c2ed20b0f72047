// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/json_writer.h"

#include <nlohmann/json.hpp>

#include "base/box_text.h"
#include "formats/text.h"
#include "search/foreign_detector.h"

namespace spot::formats {
namespace {

std::string jsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// In the range that readers take.
void appendNumber(std::string& line, float value) {
  appendExact(line,
              std::isnan(value) ? 0 : std::clamp(value, -kLargestCoordinate, kLargestCoordinate));
}

template <typename Items, typename Append>
void appendBetween(char open, char close, std::string& line, const Items& items,
                   Append appendItem) {
  line += open;
  for (const auto& item : items) {
    if (line.back() != open)
      line += ',';
    appendItem(line, item);
  }
  line += close;
}

template <typename Items, typename Append>
void appendList(std::string& line, const Items& items, Append appendItem) {
  appendBetween('[', ']', line, items, appendItem);
}

void appendPoint(std::string& line, PointF point) {
  appendList(line, std::array{point.x, point.y}, appendNumber);
}

void appendBox(std::string& line, const BoxF& box) {
  appendList(line, std::array{box.x, box.y, box.width, box.height}, appendNumber);
}

void appendBoxKeys(std::string& line, const Box& box) {
  appendInteger(line += R"("x":)", box.x);
  appendInteger(line += R"(,"y":)", box.y);
  appendInteger(line += R"(,"width":)", box.width);
  appendInteger(line += R"(,"height":)", box.height);
}

void appendCoverage(std::string& line, const LabelCoverage& searched) {
  (line += R"({"label":)") += jsonString(searched.label);
  if (searched.lag)
    appendSeconds(line += R"(,"lag":)", *searched.lag);
  appendSeconds(line += R"(,"period":)", searched.period);
  appendNumber(line += R"(,"min_size":)", searched.minSize);
  appendList(line += R"(,"areas":)", searched.areas, appendBox);
  line += '}';
}

/// What a reader would not assume by itself.
void appendDetails(std::string& line, const Object& object, Size frame) {
  if (object.box != toFloat(wholePixels(object.box, frame)))
    appendBox(line += R"(,"exact":)", object.box);
  if (object.origin != ObjectOrigin::Imported ||
      object.weight != search::weightOfForeignScore(object.confidence)) {
    (line += R"(,"origin":)") += jsonString(kOriginNames.at(size_t(object.origin)));
    if (object.weight != 0)
      appendNumber(line += R"(,"weight":)", object.weight);
  }
  if (object.boxError != 0)
    appendNumber(line += R"(,"box_error":)", object.boxError);
  if (object.landmarks)
    appendList(line += R"(,"landmarks":)", *object.landmarks, appendPoint);
}

/// Leaves the object open.
void appendObject(std::string& line, const Object& object, Size frame, Detail detail) {
  line += '{';
  if (object.id != TrackId::None) {
    appendInteger(line += R"("id":)", std::uint32_t(object.id));
    line += ',';
  }
  (line += R"("label":)") += jsonString(object.label);
  appendBoxKeys(line += ',', wholePixels(object.box, frame));
  line += R"(,"confidence":)";
  if (detail == Detail::Exact)
    appendNumber(line, object.confidence);
  else
    appendDecimal(line, object.confidence, 4);
  if (object.person != PersonId::None)
    appendInteger(line += R"(,"person":)", std::uint32_t(object.person));
  if (!object.name.empty())
    (line += R"(,"name":)") += jsonString(object.name);
}

void appendZoneEvent(std::string& line, const zones::Event& event) {
  (line += R"({"type":)") += jsonString(zones::kEventNames.at(size_t(event.type)));
  (line += R"(,"name":)") += jsonString(event.name);
  appendInteger(line += R"(,"id":)", std::uint32_t(event.object.id));
  (line += R"(,"label":)") += jsonString(event.object.label);
  if (event.type == zones::Event::Type::Cross)
    (line += R"(,"direction":)") += jsonString(zones::kDirectionNames.at(size_t(event.direction)));
  if (event.type == zones::Event::Type::Leave)
    appendSeconds(line += R"(,"dwell":)", event.dwell);
  line += '}';
}

/// Opens the member `key`, and leaves it open.
void appendTally(std::string& line, const std::string& key, const zones::Tally& tally,
                 bool ofLine) {
  (line += jsonString(key)) += ":{";
  if (!ofLine) {
    appendInteger(line += R"("count":)", std::int64_t(tally.count()));
    line += ',';
  }
  appendInteger(line += R"("in":)", std::int64_t(tally.in));
  appendInteger(line += R"(,"out":)", std::int64_t(tally.out));
}

void appendCounts(std::string& line, const zones::Rule& rule) {
  appendTally(line, rule.name, rule.total(), rule.isLine());
  if (!rule.isLine()) {
    appendList(line += R"(,"ids":)", rule.occupants, [](std::string& text, const auto& occupant) {
      appendInteger(text, std::uint32_t(occupant.object.id));
    });
    appendList(line += R"(,"dwell":)", rule.occupants, [](std::string& text, const auto& occupant) {
      appendSeconds(text, occupant.dwell);
    });
  }
  appendBetween('{', '}', line += R"(,"labels":)", rule.tallies,
                [&](std::string& text, const zones::Tally& tally) {
                  appendTally(text, tally.label, tally, rule.isLine());
                  text += '}';
                });
  line += '}';
}

void appendZones(std::string& line, std::span<const zones::Event> events,
                 std::span<const zones::Rule> rules) {
  if (!events.empty())
    appendList(line += R"(,"events":)", events, appendZoneEvent);
  if (!rules.empty())
    appendBetween('{', '}', line += R"(,"counts":)", rules, appendCounts);
}

/// Leaves the line open.
std::string headOf(const Record& record) {
  constexpr size_t kUsualLength = 128;
  std::string line;
  line.reserve(kUsualLength * (2 + record.scene.objects.size()));
  appendInteger(line += R"({"version":)", kTrackFileVersion);
  appendInteger(line += R"(,"frame":)", record.frame);
  appendSeconds(line += R"(,"time":)", record.time);
  appendSeconds(line += R"(,"duration":)", record.duration);
  appendInteger(line += R"(,"width":)", record.scene.size.width);
  appendInteger(line += R"(,"height":)", record.scene.size.height);
  line += record.scene.cut ? R"(,"cut":true)" : R"(,"cut":false)";
  if (record.scene.gradual)
    line += R"(,"gradual":true)";
  if (record.scene.crop) {
    appendBoxKeys(line += R"(,"crop":{)", *record.scene.crop);
    line += '}';
  }
  if (!record.source.empty())
    (line += R"(,"source":)") += jsonString(record.source);
  if (record.utc) {
    appendUtc(line += R"(,"utc":")", *record.utc);
    line += '"';
  }
  if (!record.timecode.empty())
    (line += R"(,"timecode":)") += jsonString(record.timecode);
  return line;
}

/// Leaves the line open.
std::string eventLine(const Record& record, const char* event, const Object& object) {
  std::string line = headOf(record);
  (line += R"(,"event":")") += event;
  appendObject(line += R"(","object":)", object, record.scene.size, Detail::Brief);
  return line += '}';
}

}  // namespace

std::string jsonLine(const Record& record, Detail detail) {
  const Scene& scene = record.scene;
  std::string line = headOf(record);
  if (!record.analyzed)
    line += R"(,"analyzed":false)";
  appendList(line += R"(,"objects":)", scene.objects, [&](std::string& text, const Object& object) {
    appendObject(text, object, scene.size, detail);
    if (object.parent >= 0)
      appendInteger(text += R"(,"parent":)", object.parent);
    if (object.state != ObjectState::Confirmed)
      (text += R"(,"state":)") += jsonString(kStateNames.at(size_t(object.state)));
    if (detail == Detail::Exact)
      appendDetails(text, object, scene.size);
    text += '}';
  });
  if (detail == Detail::Exact && record.analyzed &&
      scene.coverage != Coverage{{LabelCoverage::whole(kAnyLabel, scene.size)}})
    appendList(line += R"(,"coverage":)", scene.coverage.labels, appendCoverage);
  appendZones(line, record.zones.events, record.zones.rules);
  line += "}\n";
  return line;
}

std::string jsonLine(const Record& record, const TrackEvent& event) {
  constexpr std::array kNames = {"start", "lost", "found", "identify", "end"};
  const char* name = kNames.at(size_t(event.kind) - size_t(TrackEvent::Kind::Start));
  return eventLine(record, name, event.object) + "}\n";
}

std::string jsonLine(const Record& record, const zones::Event& event) {
  std::string line = eventLine(record, zones::kEventNames.at(size_t(event.type)), event.object);
  appendZones(line, {&event, 1}, record.zones.rules);
  return line += "}\n";
}

}  // namespace spot::formats
