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

#include <atomic>
#include <string_view>

#include "base/hiding_query.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "effect/hiding.h"
#include "effect/lighting.h"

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
  redaction::ShapeChoice shape = redaction::ShapeChoice::Auto;
  Duration hold = HidingNeeds().hold;
  bool thorough = true;
  double margin = 0.3;
  int blocks = 3;
  render::Color color = 0xFF000000;
  double lift = 0.45;
  double dim = 0;
  Duration fade = 300ms;
};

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
    element.choice(
        "shape", "The shape of what is hidden", &Settings::shape, "GstSpotEffectShape",
        {{redaction::ShapeChoice::Auto, "auto", "An oval for a face, and otherwise a box"},
         {redaction::ShapeChoice::Oval, "oval", "An oval"},
         {redaction::ShapeChoice::Box, "box", "A box"}});
    describeSelection(element);
    element.number(
        "hold",
        "When hiding, hold frames back for this many nanoseconds, and cover a new object "
        "from that long before it was found",
        &Settings::hold, 0s, 4s, kWhileStopped);
    element.flag("thorough",
                 "When hiding, have the detectors upstream search each frame's changes, and look "
                 "for smaller and turned faces. That takes several times as long",
                 &Settings::thorough, kWhileStopped);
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
  Duration delay() const override {
    const Settings requested = requestedSettings();
    return requested.effect == Effect::Light ? Duration{} : requested.hold;
  }

  void configure(const Settings& next, const Names& /*changed*/) override {
    selection_ = next.checkedSelection(transform()->sinkpad);
    // Held frames came in to be hidden, and go out as they would have.
    if (next.effect == Effect::Light)
      return;
    lighting_.cut();
    hiding_.configure({selection_,
                       next.hold,
                       {float(next.margin), next.shape},
                       {redaction::Concealment(next.effect), next.blocks, next.color}});
  }

  bool answerQuery(GstQuery* query) override {
    if (const Settings requested = requestedSettings(); requested.effect != Effect::Light)
      addHidingNeeds(query, {requested.hold, requested.thorough});
    return false;
  }

  void start() override {
    hiding_.start();
    declaredDelay_ = delay();
    warnedOfNoScene_ = labelsChecked_ = false;
  }

  void restart() override {
    checkNames(transform()->sinkpad, selection_);
    lighting_.cut();
  }

  void drain() override { hiding_.drain(); }
  void discard() override { hiding_.discard(); }
  size_t held() const override { return hiding_.held(); }

  void submit(VideoBuffer buffer) override {
    std::optional<Scene> scene = buffer.scene();
    if (scene)
      checkLabels(*scene);
    if (settings().effect != Effect::Light)
      return hiding_.submit(std::move(buffer));

    hiding_.drain();
    if (!scene && !std::exchange(warnedOfNoScene_, true))
      warn(kNoObjectsWarning);
    lighting_.light(buffer, scene.value_or(Scene{}), selection_, settings().fade,
                    {float(settings().lift), float(settings().dim)});
    output(std::move(buffer).release());
  }

  /// A mistyped label would hide nothing, in silence.
  void checkLabels(const Scene& scene) {
    if (scene.objects.empty() || std::exchange(labelsChecked_, true))
      return;
    if (std::ranges::none_of(scene.objects, [&](const Object& object) {
          return selection_.allowsKindOf(object.label);
        }))
      warn("labels=\"" + settings().labels +
           "\" leaves out the first objects seen, which are labelled \"" +
           scene.objects.front().label + "\". Check its spelling.");
  }

  Selection selection_;
  Hiding hiding_{*this};
  Lighting lighting_;
  std::atomic<Duration> declaredDelay_ = Settings().hold;
  bool labelsChecked_ = false;
  bool warnedOfNoScene_ = false;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spoteffect, spot::plugin::EffectElement, "GstSpotEffect");
