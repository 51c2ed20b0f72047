// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spoteffect
 *
 * Hides objects, or lights them with a follow-spot. Hiding fails safe: frames are held back so that
 * an object is covered from before it was first found, and a frame that was not searched never
 * passes in the clear. An object that is never detected is not hidden.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spoteffect effect=blur ! \
 *     videoconvert ! autovideosink
 * ```
 */
#include "gstspoteffect.h"

#include <deque>
#include <string_view>

#include "base/error.h"
#include "base/search_query.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "redaction/concealer.h"
#include "redaction/redactor.h"
#include "render/animator.h"
#include "render/spotlight.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

enum class Effect {
  Blur = int(redaction::Concealment::Blur),
  Pixelate = int(redaction::Concealment::Pixelate),
  Fill = int(redaction::Concealment::Fill),
  Light,
};

struct EffectSettings : SelectionSettings {
  Effect effect = Effect::Blur;
  Duration hold = 600ms;
  double margin = 0.3;
  int blocks = 3;
  render::Color color = 0xFF000000;
  double lift = 0.45;
  double dim = 0;
  Duration fade = 300ms;
};

/// Whether the pool that `buffer` came from stops giving buffers at some number.
bool fromBoundedPool(GstBuffer* buffer) {
  if (!buffer->pool)
    return false;
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(buffer->pool);
  guint most = 0;
  gst_buffer_pool_config_get_params(config, nullptr, nullptr, nullptr, &most);
  return most > 0;
}

class EffectElement : public Configured<EffectSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<EffectElement>& element) {
    describeVideo(element);
    element.metadata("Object effect", "Filter/Effect/Video",
                     "Blurs, pixelates, fills or lights faces and other objects");
    element.choice("effect", "What to do to the objects", &Settings::effect, "GstSpotEffectKind",
                   {{Effect::Blur, "blur", "Hide them behind a soft-edged blur"},
                    {Effect::Pixelate, "pixelate", "Hide them behind large blocks"},
                    {Effect::Fill, "fill", "Hide them behind a solid colour"},
                    {Effect::Light, "light", "Light them with a follow-spot"}});
    describeSelection(element);
    element.number(
        "hold",
        "When hiding, hold frames back for this many nanoseconds, and cover a new object "
        "from that long before it was found. Keep it above the detector's search-period",
        &Settings::hold, 0s, 4s, kWhileStopped);
    element.number("margin", "Also hide this share of an object's size on each side of it",
                   &Settings::margin, 0, 4, kAnimated);
    element.number("blocks",
                   "Blur and pixelation leave this many values along an object's longer side, "
                   "whatever its size; fewer hide more",
                   &Settings::blocks, 1, 32, kAnimated);
    element.number("color", "Colour of effect=fill, as 0xRRGGBB; always opaque", &Settings::color,
                   0, G_MAXUINT32, kAnimated);
    element.number("lift", "How much effect=light brightens an object; white does not clip",
                   &Settings::lift, 0, 1, kAnimated);
    element.number("dim", "The share of light that effect=light takes from the rest of the picture",
                   &Settings::dim, 0, 1, kAnimated);
    element.number("fade", "The light fades in and out over this many nanoseconds", &Settings::fade,
                   0s, 10s);
  }

  void propertyChanged(const char* name) override {
    if (name == std::string_view("effect") && declaredDelay_.exchange(delay()) != delay()) {
      gst_base_transform_reconfigure_sink(transform());
      gst_element_post_message(owner(), gst_message_new_latency(GST_OBJECT(owner())));
    }
  }

 private:
  /// Bounds memory where timestamps hardly advance.
  static constexpr size_t kMostHeld = 256;
  /// A warning is repeated only after this long without its cause.
  static constexpr Duration kQuietPeriod = 5s;

  Duration delay() const override {
    const Settings requested = requestedSettings();
    return requested.effect == Effect::Light ? Duration{} : requested.hold;
  }

  void configure() override {
    // Held frames came in to be hidden, and go out so.
    if (settings().effect == Effect::Light) {
      drain();
    } else {
      animator_.cut();
      style_ = {redaction::Concealment(settings().effect), settings().blocks, settings().color};
    }
    selection_ = settings().selection();
  }

  void start() override {
    declaredDelay_ = delay();
    lastHiddenWhole_.reset();
    warnedOfNoScene_ = labelsChecked_ = false;
  }

  void restart() override { animator_.cut(); }

  void submit(VideoBuffer buffer) override {
    std::optional<Scene> scene = buffer.scene();
    if (scene)
      checkLabels(*scene);
    if (settings().effect == Effect::Light) {
      light(buffer, scene);
      output(std::move(buffer).release());
      return;
    }

    if (!scene && !live())
      throw Error(Error::Kind::Stream, std::string("Cannot hide anything. ") + kNoObjectsWarning);
    if (scene && scene->cut)
      drain();
    redactor_.push(buffer.timing().elapsed, std::move(scene));
    held_.push_back(std::move(buffer));
    while (!held_.empty() && oldestIsDue())
      releaseOldest();
  }

  void drain() override {
    while (!held_.empty())
      releaseOldest();
    redactor_.clear();
  }

  void discard() override {
    held_.clear();
    redactor_.clear();
  }

  bool oldestIsDue() const {
    // Upstream's pool has grown by what the nominal rate needs. Holding more could starve it.
    const auto reserved = size_t(settings().hold / format().framePeriod()) + 1;
    return redactor_.span() + held_.back().timing().duration > settings().hold ||
           held_.size() > kMostHeld ||
           (held_.size() > reserved && fromBoundedPool(held_.back().get()));
  }

  void releaseOldest() {
    if (!redactor_.oldestSearched() && redactor_.searchUnderWay() &&
        held_.back().pace() == Pace::OnTime)
      completeSearch(held_.back());
    const std::vector<redaction::Region> regions =
        redactor_.oldestSearched() ? redactor_.oldestRegions(selection_, float(settings().margin))
                                   : wholeOf(held_.front());
    VideoBuffer buffer = std::move(held_.front());
    held_.pop_front();
    redactor_.pop();
    if (!regions.empty())
      concealer_.conceal(buffer.writablePixels(), regions, style_);
    output(std::move(buffer).release());
  }

  void completeSearch(VideoBuffer& newest) {
    SearchRequest request{newest.picture(), {}};
    request.scene.size = newest.picture().size();
    if (!searchUpstream(transform()->sinkpad, request))
      return;
    for (Object& object : request.scene.objects)
      object.box = newest.mapping().toFrame(object.box);
    redactor_.completeSearch(request.scene.objects);
  }

  /// What to hide of a frame that was not searched.
  std::vector<redaction::Region> wholeOf(const VideoBuffer& buffer) {
    const std::string remedy =
        "Put spoteffect straight after spotter, spotdetect or spotimport, ahead of any crop, flip, "
        "mixer or deinterlacer, and keep hold above search-period.";
    const Timing& timing = buffer.timing();
    if (!live()) {
      const std::string where = std::to_string(timing.streamTime / 1ms);
      discard();
      throw Error(Error::Kind::Stream,
                  "The frame at " + where +
                      " ms was not searched, so what it shows cannot be hidden. " + remedy);
    }
    if (!lastHiddenWhole_ || timing.time - *lastHiddenWhole_ > kQuietPeriod)
      warn(
          "Hiding the whole picture, since it was not searched: the machine has fallen behind, or "
          "the objects meta is missing. " +
          remedy);
    lastHiddenWhole_ = timing.time;
    return {{BoxF::of(buffer.size()), BoxF::of(buffer.size())}};
  }

  /// A mistyped label would hide nothing, in silence.
  void checkLabels(const Scene& scene) {
    if (scene.objects.empty() || std::exchange(labelsChecked_, true))
      return;
    if (std::ranges::none_of(scene.objects, [&](const Object& object) {
          return selection_.allowsLabel(object.label);
        }))
      warn("labels=\"" + settings().labels +
           "\" leaves out the first objects seen, which are labelled \"" +
           scene.objects.front().label + "\". Check its spelling.");
  }

  void light(VideoBuffer& buffer, const std::optional<Scene>& scene) {
    if (!scene && !std::exchange(warnedOfNoScene_, true))
      warn(kNoObjectsWarning);
    if (scene && scene->cut)
      animator_.cut();
    animator_.advance(scene ? selection_.shownIn(*scene) : std::vector<Object>(),
                      buffer.timing().elapsed, {settings().fade, {}});
    std::vector<render::Beam> beams;
    for (const render::Animator::State& state : animator_.states())
      beams.push_back({state.steadyBox, state.opacity()});
    if (!beams.empty())
      spotlight_.light(buffer.writablePixels(), beams,
                       {float(settings().lift), float(settings().dim)});
  }

  Selection selection_;
  std::atomic<Duration> declaredDelay_ = Settings().hold;
  bool labelsChecked_ = false;

  std::deque<VideoBuffer> held_;  // In step with redactor_.
  redaction::Redactor redactor_;
  redaction::ConcealStyle style_;
  redaction::Concealer concealer_;
  std::optional<Duration> lastHiddenWhole_;

  render::Animator animator_;
  render::Spotlight spotlight_;
  bool warnedOfNoScene_ = false;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spoteffect, spot::plugin::EffectElement, "GstSpotEffect");
