// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "formats/onvif_events.h"
#include "formats/record.h"
#include "scene/selection.h"
#include "scene/track_events.h"

namespace spot::formats {

enum class ExportFormat { Json, Mot, WebVtt, Onvif };

struct ExportOptions {
  ExportFormat format = ExportFormat::Json;
  bool eventsOnly = false;   ///< For JSON.
  bool unconfirmed = false;  ///< Write tentative and lost objects too, and JSON Lines exactly.
  Selection selection;
};

/// Turns a stream's records into text.
class Exporter {
 public:
  /// Each is whole in itself: a line, a frame's rows, a cue or a document. Their labels, names and
  /// source must be UTF-8.
  using Pieces = std::vector<std::string>;

  /// There may be nothing to say about a frame.
  Pieces write(Record record, const ExportOptions& options);
  /// Ends the tracks that are still open, and empties the zones, at the end of the stream.
  Pieces finish(const ExportOptions& options);
  /// What is written next starts a new file.
  void rewind();

  /// Why something was left out, the first time that it happens.
  std::optional<std::string> takeWarning();

 private:
  std::vector<TrackEvent> trackEvents(const Record& record, const std::vector<Object>& objects);
  Pieces eventLines(const Record& record, const std::vector<Object>& objects);
  Pieces webVtt(const Record& record);
  Pieces onvif(const Record& record, const std::vector<Object>& objects);
  void warnOnce(const char* text);

  TrackEvents events_;
  ZoneNotifications zones_;
  Record last_;  ///< Without its objects and events.
  bool hadObjects_ = false;
  std::optional<Duration> lastCue_;  ///< Absent before WebVTT's header.
  bool warned_ = false;
  std::optional<std::string> warning_;
};

}  // namespace spot::formats
