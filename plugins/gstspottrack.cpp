// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spottrack
 *
 * Follows targets with one particle filter each, and gives them ids that hold. Targets come from
 * upstream's objects meta or region-of-interest metas, from #spottrack:box, or from the
 * add-target signal. Each change in a track's life posts a "spot-track" element message.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spottrack box=200,100,120,160 ! \
 *     spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspottrack.h"

#include "base/box_text.h"
#include "base/error.h"
#include "base/glib_strings.h"
#include "base/target_event.h"
#include "base/upstream.h"
#include "base/video_element.h"
#include "scene/labels.h"
#include "scene/track_events.h"
#include "search/foreign_detector.h"
#include "search/people.h"
#include "spotter/shared_area.h"
#include "track/array_stats.h"
#include "tracking/particle_filter.h"
#include "tracking/shot_detector.h"
#include "tracking/tracker.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

enum class EngineKind { Native, LinearArray };

struct TrackSettings {
  std::string box;
  EngineKind engine = EngineKind::Native;
  tracking::FilterOptions filter;
  tracking::TrackerOptions tracker;
  bool fusePeople = false;
  int threads = 0;
};

bool touches(const BoxF& box, Size frame) { return !intersection(box, BoxF::of(frame)).empty(); }

class SpotTrack final : public Configured<TrackSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<SpotTrack>& element) {
    describeVideo(element);
    element.metadata("Object tracker", "Filter/Analyzer/Video",
                     "Follows detected or chosen objects, and gives them ids that hold");
    element.text("box",
                 "Targets to follow from the next frame, as \"x,y,width,height\" in pixels with "
                 "semicolons between boxes; setting it again replaces them",
                 &Settings::box);
    element.choice("engine", "What runs the particle filters, for tracks that begin from now on",
                   &Settings::engine, "GstSpotTrackEngine",
                   {{EngineKind::Native, "native", "This processor"},
                    {EngineKind::LinearArray, "linear-array",
                     "An emulated SIMD smart camera, with the color or hog model"}});
    element.choice(
        "model", "How a particle is weighed against the picture, for tracks that begin from now on",
        [](auto& settings) -> auto& { return settings.filter.model; }, "GstSpotTrackModel",
        {{tracking::Model::Auto, "auto", "The engine's best model"},
         {tracking::Model::Adaptive, "adaptive",
          "Gradients and colour, learned as the target changes"},
         {tracking::Model::Color, "color", "A fixed hue histogram"},
         {tracking::Model::Hog, "hog", "Fixed histograms of gradient directions"},
         {tracking::Model::Fused, "fused", "Both histograms, updated, with scale"}});
    element.number(
        "particles", "Particles for each target",
        [](auto& settings) -> auto& { return settings.filter.particles; }, 1, 100'000);
    element.number(
        "seed", "Seeds the particles; the same seed and video give the same tracks",
        [](auto& settings) -> auto& { return settings.tracker.seed; }, 0, G_MAXUINT64);
    element.number(
        "memory", "How long a lost track waits to get its id back, in nanoseconds",
        [](auto& settings) -> auto& { return settings.tracker.memory; }, 0s, 1h);
    element.flag("fuse-people",
                 "Join silhouettes labelled \"motion\" and the fullbody cascade's boxes into one "
                 "\"person\" each, and show only those that are shaped like one",
                 &Settings::fusePeople);
    element.threads(&Settings::threads);
    element.structure("stats",
                      "The tracks and the detections left without one in the last frame, and "
                      "what it cost the linear array",
                      &SpotTrack::stats);

    const GType type = G_TYPE_FROM_CLASS(element.get());
    const auto action = GSignalFlags(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION);
    g_signal_new_class_handler("add-target", type, action, G_CALLBACK(onAddTarget), nullptr,
                               nullptr, nullptr, G_TYPE_UINT, 4, G_TYPE_INT, G_TYPE_INT, G_TYPE_INT,
                               G_TYPE_INT);
    g_signal_new_class_handler("remove-target", type, action, G_CALLBACK(onRemoveTarget), nullptr,
                               nullptr, nullptr, G_TYPE_BOOLEAN, 1, G_TYPE_UINT);
  }

 private:
  static guint onAddTarget(GstElement* owner, gint x, gint y, gint width, gint height) {
    auto& self = of<SpotTrack>(owner);
    TrackId id = TrackId::None;
    self.guard([&] { id = self.addTarget(toFloat({x, y, width, height})); });
    return guint(id);
  }

  static gboolean onRemoveTarget(GstElement* owner, guint id) {
    auto& self = of<SpotTrack>(owner);
    bool removed = false;
    self.guard([&] {
      const std::lock_guard lock(self.mutex_);
      removed = self.tracker_.remove(TrackId(id));
    });
    return removed;
  }

  bool usesArray() const { return settings().engine == EngineKind::LinearArray; }

  void configure(const Settings& next, const Names& changed) override {
    std::vector<BoxF> boxes = parseBoxes(next.box, "box");
    tracking::FilterFactory filters = next.engine == EngineKind::LinearArray
                                          ? array_.filters(next.filter)
                                          : tracking::nativeFilters(next.filter);
    boxes_ = std::move(boxes);
    boxChanged_ |= changed.contains("box");
    if (!workers_ || next.threads != settings().threads)
      workers_.emplace(next.threads);
    const std::lock_guard lock(mutex_);
    tracker_.configure(std::move(filters), next.tracker);
  }

  void stop() override {
    stream_ = {};
    boxChanged_ = true;
    const std::lock_guard lock(mutex_);
    tracker_ = {};
    arrayCost_.reset();
    frameSize_ = {};
  }

  void process(VideoBuffer& buffer) override {
    const Timing& timing = buffer.timing();
    if (!timing.continues)
      endTracks();
    seedBoxes(buffer);
    stream_.timing = timing;
    stream_.mapping = buffer.mapping();

    Scene scene = detectionsOf(buffer);
    std::unique_lock lock(mutex_);
    frameSize_ = buffer.size();
    tracker_.update(buffer.picture(), {timing.elapsed, buffer.pace()}, *workers_, scene);
    const linear_array::Engine::Cost cost = array_.takeCost();
    arrayCost_ = usesArray() || cost.turns > 0 ? std::optional(cost) : std::nullopt;
    const bool full = tracker_.turnedAway() > 0;
    stream_.given |= tracker_.followsUsersTarget();
    lock.unlock();
    SharedArea::loseOutside(owner(), buffer.mapping(), scene);

    // The user answers for their own targets, but a stream with no source of objects is not
    // searched.
    if ((stream_.given || !scene.coverage.labels.empty()) && !scene.coverage.find(kDefaultLabel))
      scene.coverage.merge(LabelCoverage{kDefaultLabel, 0s});
    postEvents(scene.objects);
    buffer.setPictureScene(std::move(scene));
    if (full && !std::exchange(stream_.warnedFull, true)) {
      warn("There are more than " + std::to_string(tracking::kMostTracks) +
           " targets. The least confident pass on without an id; have the detector report fewer.");
    }
  }

  Scene detectionsOf(VideoBuffer& buffer) {
    Scene scene = buffer.pictureScene();
    const std::optional<background::Motion> motion = buffer.motion();
    if (motion || buffer.pace() == Pace::VeryLate || !buffer.timing().continues)
      stream_.shots.reset();
    if (motion) {
      scene.cut |= motion->cut;
      scene.gradual |= motion->gradual;
    } else if (buffer.pace() != Pace::VeryLate) {
      const background::Cut cut = stream_.shots.next(buffer.picture(), buffer.timing().elapsed);
      scene.cut |= cut != background::Cut::None;
      scene.gradual |= cut == background::Cut::Gradual;
    }
    if (settings().fusePeople)
      search::fusePeople(scene);
    if (!stream_.foreign) {
      const std::optional<guint> frames = foreignDetectorInterval(transform()->sinkpad);
      if (frames)
        GST_INFO_OBJECT(owner(), "another plugin's detector runs on one frame in %u", *frames);
      stream_.foreign.emplace(frames ? std::optional(*frames * format().framePeriod())
                                     : std::nullopt);
    }
    stream_.foreign->addTo(scene, buffer.foreignObjects(), buffer.timing().elapsed);
    return scene;
  }

  /// Starts the targets of the box property: when it is new, and when a seek or a loop comes back
  /// to the frame that it was given for.
  void seedBoxes(const VideoBuffer& buffer) {
    const Timing& timing = buffer.timing();
    const bool returned =
        !timing.continues && stream_.boxTime &&
        std::chrono::abs(timing.streamTime - *stream_.boxTime) < timing.duration / 2;
    if (!std::exchange(boxChanged_, false) && !returned)
      return;
    const bool first = !std::exchange(stream_.boxTime, timing.streamTime);
    {
      const std::lock_guard lock(mutex_);
      frameSize_ = buffer.size();
      for (const TrackId id : std::exchange(stream_.boxIds, {}))
        tracker_.remove(id);
    }
    for (const BoxF& box : boxes_) {
      const auto [id, fault] = tryToAdd(box);
      if (id == TrackId::None && first)
        throw Error(Error::Kind::Setting, "box: " + fault);
      if (id == TrackId::None)
        return warn("box: " + fault);
      stream_.boxIds.push_back(id);
    }
  }

  /// The new target's id, or else why there is none.
  std::pair<TrackId, std::string> tryToAdd(const BoxF& box) {
    if (!wellFormed(box))
      return {TrackId::None, "a target needs a width and a height from 1 to 1000000."};
    const std::lock_guard lock(mutex_);
    if (!frameSize_.empty() && !touches(box, frameSize_)) {
      return {TrackId::None, "the target at " + std::to_string(int(box.x)) + "," +
                                 std::to_string(int(box.y)) + " is outside the " +
                                 std::to_string(frameSize_.width) + "x" +
                                 std::to_string(frameSize_.height) +
                                 " frame. Give x,y,width,height in the frame's pixels."};
    }
    return {tracker_.add(box, kDefaultLabel), "at most " + std::to_string(tracking::kMostTracks) +
                                                  " targets can be followed. Give fewer."};
  }

  /// For any thread. An operator's slip must not take a channel off the air, so it only warns.
  TrackId addTarget(const BoxF& box) {
    const auto [id, fault] = tryToAdd(box);
    if (id == TrackId::None)
      warn("add-target: " + fault);
    return id;
  }

  bool takeUpstreamEvent(GstEvent* event) override {
    const std::optional<NewTarget> target = parseTargetEvent(event);
    if (!target)
      return false;
    std::unique_lock lock(mutex_);
    const Size size = frameSize_.empty() ? target->frame : frameSize_;
    lock.unlock();
    addTarget(target->boxIn(size));
    return true;
  }

  bool takeDownstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS)
      endTracks();
    return false;
  }

  void endTracks() {
    std::unique_lock lock(mutex_);
    tracker_.endAll();
    lock.unlock();
    postEvents({});
  }

  /// `objects` are those of the last frame, in its picture.
  void postEvents(const std::vector<Object>& objects) {
    const Timing& timing = stream_.timing;
    for (const TrackEvent& event : stream_.events.update(objects)) {
      if (event.kind == TrackEvent::Kind::Identify)
        continue;
      const Object& object = event.object;
      const Box box = intersection(rounded(stream_.mapping.toFrame(object.box)),
                                   Box::of(stream_.mapping.frameSize()));
      const std::string label = validUtf8(object.label);
      GST_DEBUG_OBJECT(owner(), "track %u, %s, is %s at %d,%d,%d,%d with confidence %.2f",
                       guint(object.id), label.c_str(), event.stateName(), box.x, box.y, box.width,
                       box.height, object.confidence);
      // clang-format off
      post(gst_structure_new("spot-track",
          "id", G_TYPE_UINT, guint(object.id),
          "state", G_TYPE_STRING, event.stateName(),
          "label", G_TYPE_STRING, label.c_str(),
          "person", G_TYPE_UINT, guint(object.person),
          "name", G_TYPE_STRING, object.name.c_str(),
          "confidence", G_TYPE_DOUBLE, gdouble(object.confidence),
          "x", G_TYPE_INT, box.x,
          "y", G_TYPE_INT, box.y,
          "width", G_TYPE_INT, box.width,
          "height", G_TYPE_INT, box.height,
          "stream-time", G_TYPE_UINT64, guint64(timing.streamTime.count()),
          "running-time", G_TYPE_UINT64, clockTimeOf(timing.runningTime),
          nullptr));
      // clang-format on
    }
  }

  GstStructure* stats() const {
    const std::lock_guard lock(mutex_);
    GstStructure* stats =
        gst_structure_new("spot-track-stats", "tracks", G_TYPE_INT, tracker_.count(), "turned-away",
                          G_TYPE_INT, tracker_.turnedAway(), nullptr);
    if (arrayCost_)
      addArrayStats(stats, *arrayCost_);
    return stats;
  }

  /// What the streaming thread remembers from READY to READY.
  struct Stream {
    Timing timing;  // Of the last frame, as is the mapping.
    Mapping mapping;
    tracking::ShotDetector shots;
    TrackEvents events;
    std::optional<Duration> boxTime;
    std::vector<TrackId> boxIds;
    std::optional<search::ForeignDetector> foreign;
    bool given = false;  // The user has given a target.
    bool warnedFull = false;
  };

  Stream stream_;
  std::vector<BoxF> boxes_;
  std::optional<Workers> workers_;
  linear_array::Engine array_;
  bool boxChanged_ = true;

  // Guards the next three. Never held while posting, since a bus handler may emit our signals.
  mutable std::mutex mutex_;
  tracking::Tracker tracker_;
  Size frameSize_;
  std::optional<linear_array::Engine::Cost> arrayCost_;  // Of the last frame.
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spottrack, spot::plugin::SpotTrack, "GstSpotTrack")
