// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotzones
 *
 * Counts the tracked objects that enter and leave zones and that cross lines, judged at their
 * feet. The result goes on each frame in a #GstSpotZonesMeta. Each entry, exit and crossing posts a
 * "spot-zone" element message, and each change of a count a "spot-count".
 *
 * ```
 * gst-launch-1.0 -m filesrc location=input.mp4 ! decodebin ! spotter find=people ! \
 *     spotzones zones="door:20,100,120,100,120,230,20,230" lines="gate:200,240,200,0" ! \
 *     spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotzones.h"

#include <atomic>
#include <map>

#include "base/error.h"
#include "base/glib_strings.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "base/zones_meta.h"
#include "scene/labels.h"
#include "zones/counter.h"
#include "zones/rule_text.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

struct ZonesSettings {
  std::string zones;
  std::string lines;
  std::string labels;
  zones::CounterOptions counter;
};

/// A script may have read the property's text from a file in another encoding.
const std::string& checkedUtf8(const std::string& text, const std::string& property) {
  if (!g_utf8_validate(text.c_str(), -1, nullptr))
    throw Error(Error::Kind::Setting, property + ": the text is not UTF-8. Convert it with iconv.");
  return text;
}

class SpotZones final : public Configured<ZonesSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<SpotZones>& element) {
    describeVideo(element);
    element.metadata("Zone and line counter", "Filter/Analyzer/Video",
                     "Counts the tracked objects that enter zones and cross lines");
    element.text("zones",
                 "Polygons, as \"name:x,y,x,y,x,y\" in the frame's pixels with semicolons between "
                 "them",
                 &Settings::zones);
    element.text("lines",
                 "Lines, as \"name:x1,y1,x2,y2\" with semicolons between them; seen from the first "
                 "point, \"in\" is from left to right",
                 &Settings::lines);
    element.text("labels",
                 "Count only the objects with these comma-separated labels (empty = any that is "
                 "not a part of another)",
                 &Settings::labels);
    element.number(
        "margin", "How far an object must go past a line or out of a zone, in its own heights",
        [](auto& settings) -> auto& { return settings.counter.margin; }, 0, 10);
    element.number(
        "memory",
        "How long an object that is out of sight stays in a zone, in nanoseconds; down to half of "
        "this if it was in sight for less",
        [](auto& settings) -> auto& { return settings.counter.memory; }, 0s, 1h);
    g_signal_new_class_handler("reset", G_TYPE_FROM_CLASS(element.get()),
                               GSignalFlags(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION),
                               G_CALLBACK(onReset), nullptr, nullptr, nullptr, G_TYPE_NONE, 0);
  }

 private:
  static void onReset(GstElement* owner) { of<SpotZones>(owner).resetWanted_ = true; }

  void configure(const Settings& next, const Names& changed) override {
    std::vector<zones::Rule> rules =
        zones::parseRules(checkedUtf8(next.zones, "zones"), checkedUtf8(next.lines, "lines"));
    if (!stream_.size.empty() && (changed.contains("zones") || changed.contains("lines"))) {
      zones::checkWithin(rules, stream_.size);
      stream_.drawnFor = stream_.size;
    }
    rules_ = std::move(rules);
    configureCounter(next);
  }

  void configureCounter(const Settings& wanted) {
    zones::CounterOptions options = wanted.counter;
    options.labels = parseLabels(wanted.labels);
    std::vector<zones::Rule> rules = rules_;
    if (stream_.size != stream_.drawnFor) {
      for (zones::Rule& rule : rules) {
        for (PointF& point : rule.points)
          point = rescaled(boxAround(point, 0, 0), stream_.drawnFor, stream_.size).center();
      }
    }
    stream_.counter.configure(std::move(rules), std::move(options));
  }

  void stop() override { stream_ = {}; }

  void restart() override { interrupt("the picture does not continue the last"); }

  bool takeDownstreamEvent(GstEvent* event) override {
    const GstEventType type = GST_EVENT_TYPE(event);
    if (type == GST_EVENT_EOS || type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_STREAM_START ||
        (type == GST_EVENT_GAP && outlastsMemory(event)))
      interrupt(GST_EVENT_TYPE_NAME(event));
    // spotexport empties the zones for itself, as no frame follows to tell it.
    if (type == GST_EVENT_EOS)
      stream_.events.clear();
    return false;
  }

  bool outlastsMemory(GstEvent* gap) {
    GstClockTime time = 0;
    gst_event_parse_gap(gap, nullptr, &time);
    const std::optional<Duration> duration = durationOf(time);
    return !duration || (stream_.gaps += *duration) > settings().counter.memory;
  }

  void interrupt(const char* why) {
    GST_DEBUG_OBJECT(owner(), "emptying the zones: %s", why);
    stream_.counter.interrupt();
    postChanges();
  }

  void process(VideoBuffer& buffer) override {
    const Timing& timing = buffer.timing();
    followSize(buffer.size());
    if (timing.elapsed - timing.duration > std::max<Duration>(settings().counter.memory, 1s))
      interrupt("frames are missing");
    stream_.timing = timing;
    stream_.gaps = {};
    if (resetWanted_.exchange(false))
      stream_.counter.resetTotals();

    const std::optional<Scene> scene = buffer.scene();
    checkObjects(scene);
    stream_.counter.update(scene ? &*scene : nullptr, buffer.mapping(), timing.elapsed);
    postChanges();
    attach(buffer);
  }

  /// A camera may come back at another size, with the same view.
  void followSize(Size size) {
    if (size == stream_.size)
      return;
    if (stream_.drawnFor.empty()) {
      zones::checkWithin(rules_, size);
      stream_.drawnFor = size;
    }
    stream_.size = size;
    configureCounter(settings());
  }

  void checkObjects(const std::optional<Scene>& scene) {
    const auto untracked = [](const Object& object) { return object.id == TrackId::None; };
    const auto confirmed = [](const Object& one) { return one.state == ObjectState::Confirmed; };
    if (!scene && !std::exchange(stream_.warnedOfNoObjects, true))
      warn(kNoObjectsWarning);
    if (scene && std::ranges::any_of(scene->objects, confirmed) &&
        std::ranges::all_of(scene->objects, untracked) &&
        !std::exchange(stream_.warnedOfNoIds, true))
      warn("Objects without ids cannot be counted. Put spottrack before spotzones.");
  }

  /// Adds to the zones of an earlier spotzones, which may count other labels.
  void attach(VideoBuffer& buffer) {
    zones::Report report = readZones(buffer).value_or(zones::Report{});
    if (report.size != buffer.size())
      report = {buffer.size(), {}, {}};
    for (const zones::Rule& rule : stream_.counter.rules()) {
      if (zones::findRule(report.rules, rule.name))
        throw Error(Error::Kind::Setting, "An earlier spotzones has a zone or line called \"" +
                                              rule.name + "\" too. Rename one of them.");
      report.rules.push_back(rule);
    }
    std::ranges::move(std::exchange(stream_.events, {}), std::back_inserter(report.events));
    if (!report.rules.empty() || !report.events.empty())
      writeZones(buffer.get(), report);
  }

  void postChanges() {
    for (zones::Event& event : stream_.counter.takeEvents())
      postEvent(stream_.events.emplace_back(std::move(event)));
    // Nothing is known before the first frame, not even that the zones are empty.
    if (stream_.size.empty())
      return;
    auto before = std::exchange(stream_.posted, {});
    for (const zones::Rule& rule : stream_.counter.rules()) {
      std::vector<zones::Tally>& tallies = stream_.posted[rule.name] = rule.tallies;
      tallies.push_back(rule.total());
      const std::vector<zones::Tally>& known = before[rule.name];
      for (const zones::Tally& tally : tallies) {
        if (std::ranges::find(known, tally) == known.end())
          postCount(rule, tally);
      }
    }
  }

  void postEvent(const zones::Event& event) const {
    const char* type = zones::kEventNames.at(size_t(event.type));
    const char* direction = zones::kDirectionNames.at(size_t(event.direction));
    GST_DEBUG_OBJECT(owner(), "track %u: %s \"%s\", %s", guint(event.object.id), type,
                     event.name.c_str(), direction);
    // clang-format off
    postAbout(event.name, event.object.label, gst_structure_new("spot-zone",
        "type", G_TYPE_STRING, type,
        "id", G_TYPE_UINT, guint(event.object.id),
        "person", G_TYPE_UINT, guint(event.object.person),
        "person-name", G_TYPE_STRING, event.object.name.c_str(),
        "direction", G_TYPE_STRING, direction,
        "dwell", G_TYPE_UINT64, clockTimeOf(event.dwell),
        nullptr));
    // clang-format on
  }

  void postCount(const zones::Rule& rule, const zones::Tally& tally) const {
    GstStructure* message =
        gst_structure_new("spot-count", "kind", G_TYPE_STRING, rule.kind(), "in", G_TYPE_UINT64,
                          guint64(tally.in), "out", G_TYPE_UINT64, guint64(tally.out), nullptr);
    if (!rule.isLine())
      gst_structure_set(message, "count", G_TYPE_UINT, guint(tally.count()), nullptr);
    postAbout(rule.name, tally.label, message);
  }

  void postAbout(const std::string& name, const std::string& label, GstStructure* message) const {
    // clang-format off
    gst_structure_set(message,
        "name", G_TYPE_STRING, name.c_str(),
        "label", G_TYPE_STRING, validUtf8(label).c_str(),
        "stream-time", G_TYPE_UINT64, clockTimeOf(stream_.timing.streamTime),
        "running-time", G_TYPE_UINT64, clockTimeOf(stream_.timing.runningTime),
        nullptr);
    // clang-format on
    post(message);
  }

  /// What the streaming thread remembers from READY to READY.
  struct Stream {
    zones::Counter counter;
    Size drawnFor;  // The frame's size when the zones or lines were set.
    Size size;      // Of the last frame, as is the timing.
    Timing timing;
    Duration gaps{};                   // Since that frame.
    std::vector<zones::Event> events;  // Posted, and waiting for a frame to carry them.
    std::map<std::string, std::vector<zones::Tally>> posted;
    bool warnedOfNoObjects = false;
    bool warnedOfNoIds = false;
  };

  std::vector<zones::Rule> rules_;  // As they were set.
  Stream stream_;
  std::atomic<bool> resetWanted_ = false;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotzones, spot::plugin::SpotZones, "GstSpotZones")
