// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/json_writer.h"

#include <nlohmann/json.hpp>

#include "formats/text.h"

namespace spot::formats {
namespace {

std::string jsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// At least one pixel each way, so that no object is lost to rounding.
Box wholePixels(const BoxF& exact, Size frame) {
  Box box = rounded(exact);
  box.width = std::clamp(box.width, 1, frame.width);
  box.height = std::clamp(box.height, 1, frame.height);
  box.x = std::clamp(box.x, 0, frame.width - box.width);
  box.y = std::clamp(box.y, 0, frame.height - box.height);
  return box;
}

/// Leaves the object open.
void appendObject(std::string& line, const Object& object, Size frame) {
  line += '{';
  if (object.id != TrackId::None) {
    appendInteger(line += R"("id":)", std::uint32_t(object.id));
    line += ',';
  }
  (line += R"("label":)") += jsonString(object.label);
  const Box box = wholePixels(object.box, frame);
  appendInteger(line += R"(,"x":)", box.x);
  appendInteger(line += R"(,"y":)", box.y);
  appendInteger(line += R"(,"width":)", box.width);
  appendInteger(line += R"(,"height":)", box.height);
  appendDecimal(line += R"(,"confidence":)", object.confidence, 4);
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

}  // namespace

std::string jsonLine(const Record& record) {
  std::string line = headOf(record);
  if (!record.analyzed)
    line += R"(,"analyzed":false)";
  line += R"(,"objects":[)";
  for (const Object& object : record.scene.objects) {
    if (line.back() == '}')
      line += ',';
    appendObject(line, object, record.scene.size);
    if (object.parent >= 0)
      appendInteger(line += R"(,"parent":)", object.parent);
    if (object.state != ObjectState::Confirmed)
      line += object.state == ObjectState::Lost ? R"(,"state":"lost")" : R"(,"state":"tentative")";
    line += '}';
  }
  line += "]}\n";
  return line;
}

std::string jsonLine(const Record& record, const ExportEvent& event) {
  constexpr const char* kNames[] = {"start", "lost", "found", "end"};
  std::string line = headOf(record);
  (line += R"(,"event":")") += kNames[int(event.kind)];
  appendObject(line += R"(","object":)", event.object, record.scene.size);
  line += "}}\n";
  return line;
}

}  // namespace spot::formats
