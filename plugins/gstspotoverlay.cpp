// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotoverlay
 *
 * Draws boxes, labels, trails and zones, and pins a caption or a picture to objects. The graphics
 * go downstream as an overlay composition where it takes one, and are blended into the frame
 * otherwise.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! \
 *     spotoverlay ids=1 caption="Ada Lovelace" ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotoverlay.h"

#include <atomic>
#include <string>
#include <vector>

#include "base/selection_properties.h"
#include "base/video_element.h"
#include "base/zones_meta.h"
#include "overlay/composition.h"
#include "overlay/typesetter.h"
#include "picture_files/picture_file.h"
#include "render/diagnostics.h"
#include "render/overlay.h"
#include "render/zone_overlay.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

struct OverlaySettings : SelectionSettings {
  render::OverlayStyle style;
  std::string font = "Sans Bold";
  std::string picture;
  bool drawZones = true;
  bool showChange = false;
  bool showSearched = false;
  bool showParticles = false;
};

/// The member of the style that `path` leads to.
template <auto... path>
auto& styled(OverlaySettings& settings) {
  return (settings.style.*....*path);
}

class OverlayElement : public Configured<OverlaySettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<OverlayElement>& element) {
    describeVideo(element);
    element.metadata("Object overlay", "Filter/Editor/Video/Overlay",
                     "Draws boxes, labels and trails, and pins captions and pictures to objects");
    describeSelection(element);
    element.flag("draw-boxes", "Outline each object in the colour of its id",
                 styled<&render::OverlayStyle::boxes>, kAnimated);
    element.flag("draw-labels", "Write each object's name or label, and its id, above it",
                 styled<&render::OverlayStyle::labels>, kAnimated);
    element.flag("draw-zones", "Draw the zones and lines of spotzones, with their counts",
                 &Settings::drawZones, kAnimated);
    element.number("trail", "Draw the path that each object took in this many nanoseconds",
                   styled<&render::OverlayStyle::timing, &render::Animator::Timing::trail>, 0s,
                   10s);
    element.number("fade", "Captions and pictures fade in and out over this many nanoseconds",
                   styled<&render::OverlayStyle::timing, &render::Animator::Timing::fade>, 0s, 10s);
    element.text("font", "Pango font description of labels and captions; its size is ignored",
                 &Settings::font);

    element.text("caption",
                 "Plain text to pin to each object; {id}, {label}, {person} and {name} stand for "
                 "the object's",
                 styled<&render::OverlayStyle::caption>);
    element.number("caption-color", "Colour of the caption's letters, as 0xAARRGGBB",
                   styled<&render::OverlayStyle::captionInk>, 0, G_MAXUINT32);
    element.number("caption-background", "Colour of the panel behind the caption, as 0xAARRGGBB",
                   styled<&render::OverlayStyle::captionPaper>, 0, G_MAXUINT32);
    describePin<&render::OverlayStyle::captionPin>(
        element, "caption", "GstSpotCaptionAnchor",
        "The caption's font size as a share of the object's width, kept between 1/45 and 1/14 of "
        "the frame's shorter side");

    element.text("picture", "Path of a PNG or SVG file to pin to each object", &Settings::picture);
    describePin<&render::OverlayStyle::picturePin>(
        element, "picture", "GstSpotPictureAnchor",
        "The picture's width as a multiple of the object's");

    element.flag("show-mask", "Tint red what spotbackground saw change", &Settings::showChange);
    element.flag("show-searched", "Tint blue the areas for which the detector's answer holds",
                 &Settings::showSearched);
    element.flag("show-particles",
                 "Draw a green dot for each of a sample of the trackers' particles",
                 &Settings::showParticles);
  }

 private:
  /// A sink uploads each rectangle by itself, so past this many it is quicker to blend.
  static constexpr size_t kMostAttached = 2048;

  template <render::Pin render::OverlayStyle::*pin>
  static void describePin(ElementClass<OverlayElement>& element, const std::string& what,
                          const char* anchorType, const char* scaleBlurb) {
    element.choice((what + "-anchor").c_str(), ("Where the " + what + " sits").c_str(),
                   styled<pin, &render::Pin::anchor>, anchorType,
                   {{render::Anchor::Center, "center", "On the object"},
                    {render::Anchor::Above, "above", "Above the object"},
                    {render::Anchor::Below, "below", "Below the object"},
                    {render::Anchor::Left, "left", "Left of the object"},
                    {render::Anchor::Right, "right", "Right of the object"}});
    element.number((what + "-scale").c_str(), scaleBlurb, styled<pin, &render::Pin::scale>, 0, 20,
                   kAnimated);
    element.number((what + "-x").c_str(),
                   ("Move the " + what + " right by this many of the object's widths").c_str(),
                   styled<pin, &render::Pin::offset, &PointF::x>, -20, 20, kAnimated);
    element.number((what + "-y").c_str(),
                   ("Move the " + what + " down by this many of the object's heights").c_str(),
                   styled<pin, &render::Pin::offset, &PointF::y>, -20, 20, kAnimated);
  }

  void configure(const Settings& next, const Names& /*changed*/) override {
    Selection selection = next.checkedSelection(transform()->sinkpad);
    if (picturePath_ != next.picture) {
      picture_ = next.picture.empty()
                     ? nullptr
                     : std::make_shared<render::Artwork>(readPictureFile(next.picture));
      picturePath_ = next.picture;
    }
    selection_ = std::move(selection);
    if (font_ != next.font) {
      overlay_.setTypesetter(makeTypesetter(font_.emplace(next.font)));
      zones_.setTypesetter(makeTypesetter(next.font));
    }
    render::OverlayStyle style = next.style;
    style.picture = picture_;
    overlay_.setStyle(std::move(style));
  }

  void stop() override {
    picturePath_.reset();
    attach_ = false;
    warned_ = warnedOfNoNames_ = false;
  }

  void restart() override {
    checkNames(transform()->sinkpad, selection_);
    if (settings().style.caption.find("{name}") != std::string::npos &&
        namesUpstream(transform()->sinkpad).empty() && !std::exchange(warnedOfNoNames_, true))
      warn(std::string("caption: nothing upstream gives names for {name}. ") + kHowToGetNames);
    overlay_.cut();
  }

  CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps) const override {
    // The feature can be added but not taken away: graphics from upstream are not ours to blend.
    const bool towardsSource = direction == GST_PAD_SINK;
    GstCaps* same = gst_caps_ref(caps);
    GstCaps* other = withCompositionFeature(caps, towardsSource).release();
    return CapsPtr(towardsSource && attach_ ? gst_caps_merge(other, same)
                                            : gst_caps_merge(same, other));
  }

  void negotiated(GstCaps*) override { askDownstream_ = true; }

  bool takeUpstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_RECONFIGURE)
      askDownstream_ = true;
    return false;
  }

  /// Elements answer an allocation query only once they have caps, so this waits for a frame, and
  /// then changes the caps if it must.
  void chooseAttachment() {
    const CapsPtr caps(gst_pad_get_current_caps(transform()->sinkpad));
    const bool attach = caps && (hasCompositionFeature(caps.get()) ||
                                 drawsCompositions(transform()->srcpad, caps.get()));
    if (attach_.exchange(attach) != attach) {
      GST_INFO_OBJECT(owner(), "graphics are now %s", attach ? "attached" : "blended");
      gst_base_transform_reconfigure_src(transform());
      gst_base_transform_reconfigure(transform());
    }
  }

  void process(VideoBuffer& buffer) override {
    if (askDownstream_.exchange(false))
      chooseAttachment();
    const Frame layout = format().describe(buffer.get());
    const std::vector<Layer> layers =
        layersOf(buffer, {layout.size(), layout.pixelAspect, layout.orientation});
    if (layers.empty())
      return;
    // Sinks that turn the picture do not turn a composition with it.
    if (attach_ && layers.size() <= kMostAttached && layout.orientation == Orientation{}) {
      attachComposition(buffer.get(), layers);
      return;
    }
    const Frame& frame = buffer.writablePixels();
    for (const Layer& layer : layers)
      blender_.blend(frame, layer);
  }

  std::vector<Layer> layersOf(const VideoBuffer& buffer, const render::Canvas& canvas) {
    const std::optional<Scene> found = buffer.scene();
    const std::optional<background::Motion> motion =
        settings().showChange ? buffer.motion() : std::nullopt;
    if (!found && !motion && !std::exchange(warned_, true))
      warn(kNoObjectsWarning);
    const Scene scene = found.value_or(Scene{});
    if (scene.cut)
      overlay_.cut();

    std::vector<Layer> layers;
    if (settings().showSearched)
      render::showSearched(canvas, scene, layers);
    if (motion)
      render::showChange(canvas, *motion, layers);
    if (settings().showParticles)
      render::showParticles(canvas, scene, layers);
    overlay_.draw(canvas, selection_.shownIn(scene), buffer.timing().elapsed, layers);
    const auto report = settings().drawZones ? readZones(buffer) : std::nullopt;
    if (report && report->size == buffer.size())
      zones_.draw(canvas, report->rules, layers);
    return layers;
  }

  Selection selection_;
  render::Overlay overlay_;
  render::ZoneOverlay zones_;
  Blender blender_;
  std::optional<std::string> font_;
  std::optional<std::string> picturePath_;  // The file that picture_ came from.
  std::shared_ptr<const render::Artwork> picture_;
  bool warned_ = false;
  bool warnedOfNoNames_ = false;

  std::atomic<bool> attach_ = false;
  std::atomic<bool> askDownstream_ = true;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotoverlay, spot::plugin::OverlayElement, "GstSpotOverlay");
