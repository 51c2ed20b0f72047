// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotexport
 *
 * Takes video and puts out its objects as text: JSON Lines, MOTChallenge rows, WebVTT cues or ONVIF
 * documents. Each buffer is whole in itself and has its frame's timestamp. A frame that there is
 * nothing to say about becomes a gap event.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotexport ! \
 *     filesink location=tracks.jsonl buffer-mode=unbuffered
 * ```
 */
#include "gstspotexport.h"

#include "base/error.h"
#include "base/glib_strings.h"
#include "base/hiding_query.h"
#include "base/scene_meta.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "base/zones_meta.h"
#include "formats/exporter.h"
#include "track_files/frame_stamps.h"

#define TEXT_CAPS "text/x-raw, format=(string)utf8"
#define WEBVTT_CAPS "application/x-subtitle-vtt"
#define ONVIF_CAPS "application/x-onvif-metadata, parsed=(boolean)true"

namespace spot::plugin {
namespace {

struct ExportSettings : SelectionSettings {
  formats::ExportFormat format = formats::ExportFormat::Json;
  bool events = false;
  bool unconfirmed = false;
  std::string source;
  std::string startTime;
};

void makeTextValid(Object& object) {
  object.label = validUtf8(object.label);
  object.name = validUtf8(object.name);
}

std::optional<Duration> parseStartTime(const std::string& text) {
  if (text.empty())
    return std::nullopt;
  g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text.c_str(), nullptr);
  if (!time || g_date_time_get_year(time) < 1970 || g_date_time_get_year(time) > 2150) {
    throw Error(Error::Kind::Setting,
                "start-time: write a time from 1970 to 2150 with its zone, as in "
                "2027-01-02T07:00:00Z or 2027-01-02T08:00:00+01:00.");
  }
  return std::chrono::seconds(g_date_time_to_unix(time)) +
         std::chrono::microseconds(g_date_time_get_microsecond(time));
}

class Export : public Configured<ExportSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Export>& element) {
    describeVideo(element, TEXT_CAPS "; " WEBVTT_CAPS "; " ONVIF_CAPS);
    element.metadata("Object exporter", "Converter/Metadata/Video",
                     "Writes the objects on video frames as JSON Lines, MOT, WebVTT or ONVIF");
    element.choice(
        "format", "What to write", &Settings::format, "GstSpotExportFormat",
        {{formats::ExportFormat::Json, "json", "JSON Lines, one for every frame"},
         {formats::ExportFormat::Mot, "mot", "MOTChallenge rows, one for every object"},
         {formats::ExportFormat::WebVtt, "webvtt", "A WebVTT metadata track with JSON in its cues"},
         {formats::ExportFormat::Onvif, "onvif", "ONVIF metadata, one document a buffer"}},
        kWhileStopped);
    element.flag("events",
                 "With format=json, write only when a track starts, is lost, found, identified or "
                 "ends, enters or leaves a zone, or crosses a line",
                 &Settings::events, kWhileStopped);
    element.flag(
        "unconfirmed",
        "Write tentative and lost objects too, and in JSON Lines all else that redaction reads",
        &Settings::unconfirmed);
    element.text("source", "A name for the camera or programme, written with every frame",
                 &Settings::source, kWhileStopped);
    element.text("start-time",
                 "The wall-clock time of stream time 0 in ISO 8601, if frames have none",
                 &Settings::startTime);
    describeSelection(element);
  }

 private:
  void configure(const Settings& next, const Names& /*changed*/) override {
    if (next.events && next.format != formats::ExportFormat::Json)
      throw Error(Error::Kind::Setting, "events=true needs format=json.");
    Selection selection = next.checkedSelection(transform()->sinkpad);
    startTime_ = parseStartTime(next.startTime);
    options_.selection = std::move(selection);
    options_.unconfirmed = next.unconfirmed;
    source_ = validUtf8(next.source);
  }

  void start() override {
    options_.format = settings().format;
    options_.eventsOnly = settings().events;
    exporter_ = {};
    frames_ = {};
    pts_ = duration_ = GST_CLOCK_TIME_NONE;
  }

  void restart() override { checkNames(transform()->sinkpad, options_.selection); }

  CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps) const override {
    if (gst_caps_is_empty(caps))
      return CapsPtr(gst_caps_new_empty());
    if (direction == GST_PAD_SRC)
      return CapsPtr(gst_pad_get_pad_template_caps(transform()->sinkpad));
    const formats::ExportFormat format = requestedSettings().format;
    return CapsPtr(gst_caps_from_string(format == formats::ExportFormat::WebVtt  ? WEBVTT_CAPS
                                        : format == formats::ExportFormat::Onvif ? ONVIF_CAPS
                                                                                 : TEXT_CAPS));
  }

  /// What is written for redaction comes from the search that redaction would have asked for.
  bool answerQuery(GstQuery* query) override {
    if (requestedSettings().unconfirmed)
      addHidingNeeds(query, {});
    return false;
  }

  bool passesFrames() const override { return false; }

  /// filesink starts its file again after a flush.
  void discard() override {
    GST_DEBUG_OBJECT(owner(), "what follows starts a new file");
    exporter_.rewind();
    frames_.relocate();
  }

  void submit(VideoBuffer buffer) override {
    const Timing& timing = buffer.timing();
    pts_ = GST_BUFFER_PTS_IS_VALID(buffer.get()) ? buffer.get()->pts : timing.streamTime.count();
    duration_ = timing.duration.count();
    formats::Record record = recordOf(buffer);
    utc_ = record.utc.value_or(record.time);
    GST_LOG_OBJECT(owner(), "frame %" G_GINT64_FORMAT " has %zu objects%s", record.frame,
                   record.scene.objects.size(), record.analyzed ? "" : ", and was not analysed");
    const formats::Exporter::Pieces pieces = exporter_.write(std::move(record), options_);
    if (const std::optional<std::string> warning = exporter_.takeWarning())
      warn(*warning);
    if (pieces.empty())
      gst_pad_push_event(transform()->srcpad, gst_event_new_gap(pts_, duration_));
    for (const std::string& piece : pieces)
      output(toBuffer(piece));
  }

  bool takeDownstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && GST_CLOCK_TIME_IS_VALID(pts_)) {
      for (const std::string& piece : exporter_.finish(options_))
        output(toBuffer(piece));
    }
    return false;
  }

  formats::Record recordOf(const VideoBuffer& buffer) {
    const Timing& timing = buffer.timing();
    formats::Record record;
    record.frame = frames_.next(timing, transform()->segment, format().framePeriod());
    record.time = timing.streamTime;
    record.duration = timing.duration;
    record.utc = wallClockOf(buffer);
    record.timecode = timecodeOf(buffer.get());
    record.source = source_;
    record.orientation = buffer.mapping().orientation();
    if (std::optional<Scene> scene = buffer.scene()) {
      record.scene = std::move(*scene);
    } else {
      record.scene.size = buffer.size();
      record.scene.objects = readForeignObjects(buffer.get());
      record.analyzed = !record.scene.objects.empty();
      record.scene.coverage.merge(LabelCoverage::whole(kAnyLabel, buffer.size()));
    }
    record.zones = readZones(buffer).value_or(zones::Report{});
    std::ranges::for_each(record.scene.objects, makeTextValid);
    zones::forEachObject(record.zones, makeTextValid);
    return record;
  }

  std::optional<Duration> wallClockOf(const VideoBuffer& buffer) {
    const Timing& timing = buffer.timing();
    if (const std::optional<Duration> captured = captureTimeOf(buffer.get()))
      return captured;
    if (startTime_)
      return *startTime_ + timing.streamTime;
    if (!live())
      return std::nullopt;
    const Duration now = std::chrono::microseconds(g_get_real_time());
    const GstClockTime running = gst_element_get_current_running_time(owner());
    const bool dated = timing.runningTime && GST_CLOCK_TIME_IS_VALID(running);
    return dated ? now - (Duration(running) - *timing.runningTime) : now;
  }

  BufferPtr toBuffer(const std::string& text) const {
    BufferPtr buffer(gst_buffer_new_memdup(text.data(), text.size()));
    buffer->pts = pts_;
    buffer->duration = duration_;
    // The ONVIF elements of gst-plugins-rs place a document's UtcTime in the stream by this meta.
    if (options_.format == formats::ExportFormat::Onvif)
      stampCaptureTime(buffer.get(), utc_);
    return buffer;
  }

  formats::ExportOptions options_;
  std::string source_;
  std::optional<Duration> startTime_;
  formats::Exporter exporter_;
  FrameCounter frames_;
  GstClockTime pts_ = GST_CLOCK_TIME_NONE;  ///< Of the last frame.
  GstClockTime duration_ = GST_CLOCK_TIME_NONE;
  Duration utc_{};
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotexport, spot::plugin::Export, "GstSpotExport")
