// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotter
 *
 * Finds and follows faces, people, vehicles or motion: spotbackground, spotdetect and spottrack,
 * set up to be right and real-time as they come, and a queue. The first three are called
 * `background`, `detect` and `track`, and their properties can be set through the bin, as in
 * `detect::min-size=80`.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotexport ! fdsink
 * ```
 */
#include "gstspotter.h"

#include <array>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/element_class.h"
#include "base/error.h"
#include "base/video_element.h"
#include "network/model.h"
#include "network_detector/network.h"
#include "spotter/presets.h"
#include "spotter/shared_area.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

enum class DetectorKind { Auto, Network, Cascade };

struct SpotterSettings {
  unsigned classes = kFaces;
  DetectorKind detector = DetectorKind::Auto;
  Duration latency = 200ms;
  int threads = 0;
};

class Spotter : public Configured<SpotterSettings, Element> {
 public:
  static GType parentType() { return GST_TYPE_BIN; }

  static void describe(ElementClass<Spotter>& element) {
    element.metadata(
        "Spotter", "Filter/Analyzer/Video",
        "Finds and follows faces, people, vehicles or motion, and gives each a lasting id");
    element.pad(GST_PAD_SINK, GST_SPOT_VIDEO_CAPS);
    element.pad(GST_PAD_SRC, GST_SPOT_VIDEO_CAPS);
    element.choices(
        "find", "What to find, as in faces+people; this sets properties of the elements inside",
        &Settings::classes, "GstSpotterFind",
        {{kFaces, "faces", "Faces, from the front or the side"},
         {kPeople, "people", "People; with cascades, those who walk before a fixed camera"},
         {kMotion, "motion", "Whatever moves before a fixed camera"},
         {kVehicles, "vehicles", "Cars, trucks, buses, motorcycles and bicycles"}});
    element.choice("detector", "What to find them with", &Settings::detector, "GstSpotterDetector",
                   {{DetectorKind::Auto, "auto",
                     "Networks, unless their models are missing or detect::cascades is set"},
                    {DetectorKind::Network, "network", "Small neural networks"},
                    {DetectorKind::Cascade, "cascade", "OpenCV's cascades, which need no model"}});
    element.number(
        "latency",
        "Nanoseconds that analysis may delay a live stream; it thins out to stay within them",
        &Settings::latency, 0s, 10s);
    element.threads(&Settings::threads);
    element.get()->change_state = changeState;
  }

  explicit Spotter(GstElement* owner)
      : Configured(owner),
        analysers_{add("spotbackground", "background"), add("spotdetect", "detect"),
                   add("spottrack", "track")},
        queue_(add("queue", "queue")),
        area_(analysers_[0], analysers_[1], analysers_[2]) {
    link(analysers_[0], analysers_[1]);
    link(analysers_[1], analysers_[2]);
    link(analysers_[2], queue_);
    expose(analysers_.front(), "sink");
    expose(queue_, "src");
    applyPreset();
    applyLatency();
    g_signal_connect_swapped(analysers_[1], "notify::cascades", G_CALLBACK(onCascades), this);
  }

  void propertyChanged(const char* name) override {
    const std::string_view property = name;
    if (property == "find" || property == "detector") {
      applyPreset();
      if (GST_STATE(owner()) > GST_STATE_READY)
        checkPreset();
    } else if (property == "latency") {
      applyLatency();
      gst_element_post_message(owner(), gst_message_new_latency(GST_OBJECT(owner())));
    } else {
      const int threads = requestedSettings().threads;
      gst_child_proxy_set(GST_CHILD_PROXY(owner()), "detect::n-threads", threads,
                          "track::n-threads", threads, nullptr);
    }
  }

 private:
  static GstStateChangeReturn changeState(GstElement* owner, GstStateChange change) {
    Spotter& self = of<Spotter>(owner);
    // The models may have come or gone since the properties were set.
    if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !self.guard([&] {
          self.area_.forgetStream();
          self.applyPreset();
          self.checkPreset();
        }))
      return GST_STATE_CHANGE_FAILURE;
    return GST_ELEMENT_CLASS(g_type_class_peek(GST_TYPE_BIN))->change_state(owner, change);
  }

  /// Whoever names a cascade means to find with it.
  static void onCascades(Spotter* self) {
    self->guard([&] {
      const std::lock_guard lock(self->presetMutex_);
      if (self->applying_)
        return;
      self->ownCascades_ = true;
      self->applyPreset();
    });
  }

  GstElement* add(const char* factory, const char* name) {
    GstElement* child = gst_element_factory_make(factory, name);
    gst_bin_add(GST_BIN(owner()), child);
    return child;
  }

  /// They take the same caps, and checking that would take longer than making them.
  static void link(GstElement* from, GstElement* to) {
    gst_element_link_pads_full(from, "src", to, "sink", GST_PAD_LINK_CHECK_NOTHING);
  }

  void expose(GstElement* child, const char* name) {
    g_autoptr(GstPad) target = gst_element_get_static_pad(child, name);
    gst_element_add_pad(owner(), gst_ghost_pad_new_from_template(
                                     name, target, gst_element_get_pad_template(owner(), name)));
  }

  /// Sets a child's property from text, or with none to its default.
  void set(const char* property, const char* value) {
    g_autoptr(GObject) child = nullptr;
    GParamSpec* spec = nullptr;
    const bool found = gst_child_proxy_lookup(GST_CHILD_PROXY(owner()), property, &child, &spec);
    g_return_if_fail(found);
    GST_DEBUG_OBJECT(owner(), "the preset sets %s to %s", property, value ? value : "its default");
    if (value)
      gst_util_set_object_arg(child, spec->name, value);
    else
      g_object_set_property(child, spec->name, g_param_spec_get_default_value(spec));
  }

  bool usesCascades(const Settings& wanted) const {
    if (wanted.detector != DetectorKind::Auto || (wanted.classes & kVehicles))
      return wanted.detector == DetectorKind::Cascade;
    return ownCascades_ || !network_detector::modelsPresent(networksFor(wanted.classes));
  }

  /// Sets only what differs from the last preset, so that the application's own values stay.
  void applyPreset() {
    const std::lock_guard lock(presetMutex_);
    const Settings wanted = requestedSettings();
    Preset next =
        usesCascades(wanted) ? cascadePreset(wanted.classes) : networkPreset(wanted.classes);
    if (ownCascades_) {
      next.erase("detect::cascades");
      preset_.erase("detect::cascades");
    }
    const Batch batches[] = {Batch(of<Element>(analysers_[0])), Batch(of<Element>(analysers_[1])),
                             Batch(of<Element>(analysers_[2]))};
    applying_ = true;
    for (const auto& [property, value] : preset_) {
      if (!next.contains(property))
        set(property.c_str(), nullptr);
    }
    for (const auto& [property, value] : next) {
      if (!preset_.contains(property) || preset_[property] != value)
        set(property.c_str(), value.c_str());
    }
    applying_ = false;
    preset_ = std::move(next);
  }

  void checkPreset() {
    std::unique_lock lock(presetMutex_);
    const Settings wanted = requestedSettings();
    const bool fellBack =
        wanted.detector == DetectorKind::Auto && !ownCascades_ && usesCascades(wanted);
    const bool firstTime = fellBack && !std::exchange(warned_, true);
    lock.unlock();
    if (wanted.classes == 0)
      throw Error(Error::Kind::Setting, "find is empty. Give faces, people, vehicles or motion.");
    if (wanted.detector == DetectorKind::Cascade && (wanted.classes & kVehicles))
      throw Error(Error::Kind::Setting, "No cascade finds vehicles. Set detector=network.");
    if (firstTime) {
      warn(std::string("A model is missing, so cascades are used, which find less. ") +
           network::kHowToGetModels + " Or set detector=cascade.");
    }
  }

  /// Frames that are done early wait in the queue, so the sink's wait for the clock does not use up
  /// the budget.
  void applyLatency() {
    const Duration latency = requestedSettings().latency;
    for (GstElement* analyser : analysers_)
      of<VideoElement>(analyser).setLatencyBudget(latency);
    of<VideoElement>(analysers_.back()).setQueueLatency(latency);

    constexpr Duration kSlack = 100ms;        // For latency that other branches add.
    constexpr Duration kShortestFrame = 8ms;  // Bounds the queue when frames have no timestamps.
    g_object_set(queue_, "max-size-time", guint64((latency + kSlack).count()), "max-size-buffers",
                 guint((latency + kSlack) / kShortestFrame), "max-size-bytes", 0U, "silent", TRUE,
                 nullptr);
  }

  std::array<GstElement*, 3> analysers_;
  GstElement* queue_;
  SharedArea area_;
  /// Guards the rest. Setting a child's property comes back here.
  std::recursive_mutex presetMutex_;
  Preset preset_;
  bool applying_ = false;
  bool ownCascades_ = false;
  bool warned_ = false;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotter, spot::plugin::Spotter, "GstSpotter")
