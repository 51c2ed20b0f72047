// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotter
 *
 * Finds and follows faces, people or motion: spotbackground, spotdetect and spottrack, set up to be
 * right and real-time as they come, and a queue. The first three are called `background`, `detect`
 * and `track`, and their properties can be set through the bin, as in `detect::min-size=80`.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotexport ! fdsink
 * ```
 */
#include "gstspotter.h"

#include <array>
#include <string_view>

#include "base/element_class.h"
#include "base/video_element.h"
#include "spotterpresets.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

struct SpotterSettings {
  TargetClass targetClass = TargetClass::Faces;
  Duration latency = 200ms;
  int threads = 0;
};

class Spotter : public Configured<SpotterSettings, Element> {
 public:
  static GType parentType() { return GST_TYPE_BIN; }

  static void describe(ElementClass<Spotter>& element) {
    element.metadata("Spotter", "Filter/Analyzer/Video",
                     "Finds and follows faces, people or motion, and gives each a lasting id");
    element.pad(GST_PAD_SINK, GST_SPOT_VIDEO_CAPS);
    element.pad(GST_PAD_SRC, GST_SPOT_VIDEO_CAPS);
    element.choice("find", "What to find; this sets properties of the elements inside",
                   &Settings::targetClass, "GstSpotterFind",
                   {{TargetClass::Faces, "faces", "Faces, from the front or the side"},
                    {TargetClass::People, "people", "People who walk before a fixed camera"},
                    {TargetClass::Motion, "motion", "Whatever moves before a fixed camera"}});
    element.number(
        "latency",
        "Nanoseconds that analysis may delay a live stream; it thins out to stay within them",
        &Settings::latency, 0s, 10s);
    element.threads(&Settings::threads);
  }

  explicit Spotter(GstElement* owner)
      : Configured(owner),
        analysers_{add("spotbackground", "background"), add("spotdetect", "detect"),
                   add("spottrack", "track")},
        queue_(add("queue", "queue")) {
    gst_element_link_many(analysers_[0], analysers_[1], analysers_[2], queue_, nullptr);
    expose(analysers_.front(), "sink");
    expose(queue_, "src");
    applyPreset();
    applyLatency();
  }

  void propertyChanged(const char* name) override {
    const std::string_view property = name;
    if (property == "find") {
      applyPreset();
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
  GstElement* add(const char* factory, const char* name) {
    GstElement* child = gst_element_factory_make(factory, name);
    gst_bin_add(GST_BIN(owner()), child);
    return child;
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
    if (value)
      gst_util_set_object_arg(child, spec->name, value);
    else
      g_object_set_property(child, spec->name, g_param_spec_get_default_value(spec));
  }

  void applyPreset() {
    const std::lock_guard lock(presetMutex_);
    const Batch batches[] = {Batch(of<Element>(analysers_[0])), Batch(of<Element>(analysers_[1])),
                             Batch(of<Element>(analysers_[2]))};
    for (const PresetValue& old : preset_)
      set(old.property, nullptr);
    preset_ = presetFor(requestedSettings().targetClass);
    for (const auto& [property, value] : preset_)
      set(property, value);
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
  std::mutex presetMutex_;  // Guards preset_.
  std::vector<PresetValue> preset_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotter, spot::plugin::Spotter, "GstSpotter")
