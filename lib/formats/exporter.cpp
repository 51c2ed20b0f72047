// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/exporter.h"

#include <utility>

#include "formats/json_writer.h"
#include "formats/onvif_writer.h"
#include "formats/text.h"
#include "image/mapping.h"
#include "scene/placement.h"

namespace spot::formats {
namespace {

/// Parents stay right, since clipScene() removes the objects whose boxes are emptied here.
void keepOnly(Scene& scene, auto wanted) {
  for (Object& object : scene.objects) {
    if (!wanted(object))
      object.box = {};
    object.confidence = object.confidence > 0 ? std::min(object.confidence, 1.0F) : 0.0F;
  }
  clipScene(scene);
}

void dropUnchosenEvents(Record& record, const Selection& selection) {
  std::erase_if(record.zones.events, [&](const zones::Event& event) {
    return !selection.contains(record.scene, event.object);
  });
}

std::string motRows(const Record& record) {
  std::string rows;
  for (const Object& object : record.scene.objects) {
    appendInteger(rows, record.frame + 1);
    appendInteger(rows += ',', object.id == TrackId::None ? -1 : std::int64_t(object.id));
    const BoxF box = Mapping(record.scene.size, 1, record.orientation).toPicture(object.box);
    constexpr float kSmallest = 0.01F;
    for (const float number :
         {box.x + 1, box.y + 1, std::max(box.width, kSmallest), std::max(box.height, kSmallest)})
      appendDecimal(rows += ',', number, 2);
    appendDecimal(rows += ',', object.confidence, 4);
    rows += ",-1,-1,-1\n";
  }
  return rows;
}

/// These characters are markup in a cue, and occur only inside the JSON's strings.
void appendCueText(std::string& cue, const std::string& json) {
  for (const char c : json) {
    if (c == '<')
      cue += "\\u003c";
    else if (c == '>')
      cue += "\\u003e";
    else if (c == '&')
      cue += "\\u0026";
    else
      cue += c;
  }
}

}  // namespace

Exporter::Pieces Exporter::write(Record record, const ExportOptions& options) {
  Scene& scene = record.scene;
  keepOnly(scene, [&](const Object& object) { return options.selection.contains(scene, object); });
  dropUnchosenEvents(record, options.selection);
  const bool needsEvents = options.eventsOnly || options.format == ExportFormat::Onvif;
  const std::vector<Object> inAnyState = needsEvents ? scene.objects : std::vector<Object>{};
  if (!options.unconfirmed)
    keepOnly(scene, [](const Object& object) { return object.state == ObjectState::Confirmed; });

  Pieces pieces;
  switch (options.format) {
    case ExportFormat::Json:
      if (options.eventsOnly)
        pieces = eventLines(record, inAnyState);
      else
        pieces.push_back(jsonLine(record, options.unconfirmed ? Detail::Exact : Detail::Brief));
      break;
    case ExportFormat::Mot:
      if (!scene.objects.empty())
        pieces.push_back(motRows(record));
      break;
    case ExportFormat::WebVtt:
      pieces = webVtt(record);
      break;
    case ExportFormat::Onvif:
      pieces = onvif(record, inAnyState);
      break;
  }
  scene.objects.clear();
  record.zones.events.clear();
  last_ = std::move(record);
  return pieces;
}

Exporter::Pieces Exporter::finish(const ExportOptions& options) {
  if (options.format == ExportFormat::WebVtt)
    return webVtt(last_);
  for (zones::Rule& rule : last_.zones.rules)
    zones::vacate(rule, last_.zones.events);
  Record end = last_;
  last_.zones.events.clear();
  end.analyzed = true;
  dropUnchosenEvents(end, options.selection);
  if (options.format == ExportFormat::Onvif) {
    end.time += end.duration;
    if (end.utc)
      *end.utc += end.duration;
    return onvif(end, {});
  }
  return options.eventsOnly ? eventLines(end, {}) : Pieces{};
}

void Exporter::rewind() {
  lastCue_.reset();
  zones_ = {};
}

/// The events of confirmed tracks. A frame that nothing looked at says nothing of them.
std::vector<TrackEvent> Exporter::trackEvents(const Record& record,
                                              const std::vector<Object>& objects) {
  if (!record.analyzed)
    return {};
  std::vector<TrackEvent> events = events_.update(objects);
  std::erase_if(events, [](const TrackEvent& event) {
    return event.kind == TrackEvent::Kind::Propose || event.kind == TrackEvent::Kind::Reject;
  });
  return events;
}

Exporter::Pieces Exporter::eventLines(const Record& record, const std::vector<Object>& objects) {
  Pieces lines;
  const auto untracked = [](const Object& object) { return object.id == TrackId::None; };
  if (!objects.empty() && std::ranges::all_of(objects, untracked))
    warnOnce("Objects without ids have no events. Put spottrack before spotexport.");
  for (const TrackEvent& event : trackEvents(record, objects))
    lines.push_back(jsonLine(record, event));
  for (const zones::Event& event : record.zones.events)
    lines.push_back(jsonLine(record, event));
  return lines;
}

Exporter::Pieces Exporter::webVtt(const Record& record) {
  using std::chrono::floor;
  using std::chrono::milliseconds;
  std::string text = lastCue_ ? "" : "WEBVTT\n\n";
  lastCue_ = lastCue_.value_or(Duration{});
  if (!record.scene.objects.empty() || !record.zones.events.empty()) {
    const Duration start = floor<milliseconds>(record.time);
    if (start < *lastCue_) {
      warnOnce(
          "Stream time went back, which WebVTT cannot hold, so cues are left out until it has "
          "caught up. Export each programme by itself, or put 'identity single-segment=true' "
          "first.");
    } else {
      lastCue_ = start;
      appendClock(text, start);
      appendClock(text += " --> ",
                  std::max(record.time + record.duration, start + milliseconds(1)));
      appendCueText(text += '\n', jsonLine(record));
      text += '\n';
    }
  }
  return text.empty() ? Pieces{} : Pieces{std::move(text)};
}

Exporter::Pieces Exporter::onvif(const Record& record, const std::vector<Object>& objects) {
  using enum TrackEvent::Kind;
  std::vector<TrackId> ended;
  std::vector<Notification> notifications = zones_.update(record.zones);
  for (const TrackEvent& event : trackEvents(record, objects)) {
    // A file's ids may come back after a gap, and a deleted one must not.
    if (event.kind == End && event.object.origin != ObjectOrigin::Imported)
      ended.push_back(event.object.id);
    else if (event.kind != End && event.kind != Lost && !event.object.name.empty())
      notifications.push_back(recognitionOf(event.object));
  }
  // One empty frame says that the last object has gone.
  const bool hasObjects = !record.scene.objects.empty();
  const bool emptied = record.analyzed && std::exchange(hadObjects_, hasObjects);
  if (!hasObjects && !emptied && ended.empty() && notifications.empty())
    return {};
  return {onvifDocument(record, ended, notifications)};
}

void Exporter::warnOnce(const char* text) {
  if (!std::exchange(warned_, true))
    warning_ = text;
}

std::optional<std::string> Exporter::takeWarning() { return std::exchange(warning_, {}); }

}  // namespace spot::formats
