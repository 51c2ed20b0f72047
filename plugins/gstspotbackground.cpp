// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotbackground
 *
 * Keeps an adaptive mean of the picture, and attaches what differs from it and where shots start.
 * spotdetect then searches only there. By itself it gives silhouettes, boxes of moving things, and
 * the element messages `spot-motion-started` and `spot-motion-stopped`, each with `stream-time` and
 * `running-time`. `include` and `exclude` limit the boxes and the messages, never a detector.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! \
 *     spotbackground mode=foreground output=mask ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotbackground.h"

#include "background/mask_output.h"
#include "background/motion_alarm.h"
#include "background/moving_objects.h"
#include "background/segmenter.h"
#include "base/video_element.h"
#include "search/search_area.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

enum class Output { Video, Mask };

struct BackgroundProperties {
  background::BackgroundMode mode = background::BackgroundMode::Change;
  double learningRate = -1;
  int threshold = -1;
  bool objects = false;
  double minArea = -1;
  std::string include;
  std::string exclude;
  Duration stopDelay = 1s;
  bool pixelMask = false;
  Output output = Output::Video;
};

/// A negative property leaves the choice to the element.
template <typename T>
std::optional<T> chosen(T value) {
  return value >= 0 ? std::optional(value) : std::nullopt;
}

class Background : public Configured<BackgroundProperties, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Background>& element) {
    describeVideo(element);
    element.metadata("Background model", "Filter/Analyzer/Video",
                     "Finds what moves against an adaptive background, and scene cuts");
    element.choice("mode", "What counts as not background", &Settings::mode,
                   "GstSpotBackgroundMode",
                   {{background::BackgroundMode::Change, "change",
                     "What has just changed, to guide spotdetect"},
                    {background::BackgroundMode::Foreground, "foreground",
                     "Silhouettes before a fixed camera"}});
    element.number("learning-rate",
                   "How far the background moves towards the picture in 1/25 s "
                   "(-1 = 0.7 for change, 0.02 for foreground)",
                   &Settings::learningRate, -1, 1, kAnimated);
    element.number("threshold",
                   "By how many levels of 255 a pixel may differ and still be background "
                   "(-1 = 15 for change and for alarms, 25 for foreground)",
                   &Settings::threshold, -1, 255, kAnimated);
    element.flag("objects", "Add moving regions as objects labelled \"motion\"",
                 &Settings::objects);
    element.number("min-area",
                   "The share of the picture that makes an object or starts motion (-1 = 0.0005 "
                   "for an object, and a walker 20 pixels tall for motion)",
                   &Settings::minArea, -1, 1);
    element.text("include",
                 "Give objects and alarms only for things whose centre is in these boxes: "
                 "x,y,width,height;... (empty = the whole frame). Detectors still search all of it",
                 &Settings::include);
    element.text("exclude",
                 "Give no object or alarm for a thing whose centre is in these boxes: "
                 "x,y,width,height;... Detectors still search there",
                 &Settings::exclude);
    element.number("stop-delay", "How long all must be still before motion has stopped, in ns",
                   &Settings::stopDelay, 0s, 24h);
    element.flag("pixel-mask", "Put the mask itself in the motion meta, beside its 8x8 counts",
                 &Settings::pixelMask);
    element.choice("output", "What to put out", &Settings::output, "GstSpotBackgroundOutput",
                   {{Output::Video, "video", "The frames as they came"},
                    {Output::Mask, "mask", "GRAY8, with 255 where there is no background"}},
                   kWhileStopped);
  }

 private:
  void configure(const Settings& next, const Names& /*changed*/) override {
    limit_.set(next.include, next.exclude);
    area_.reset();
  }

  void start() override {
    masks_ = settings().output == Output::Mask;
    segmenter_.emplace();
    alarm_.emplace();
  }
  void stop() override {
    segmenter_.reset();
    alarm_.reset();
    maskOutput_ = {};
    limit_ = {};
  }
  void restart() override {
    segmenter_->reset();
    alarm_->restart();
    area_.reset();
  }

  CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps) const override {
    return passesFrames() ? VideoElement::transformCaps(direction, caps)
                          : MaskOutput::transformCaps(direction, caps);
  }
  bool passesFrames() const override { return requestedSettings().output == Output::Video; }

  void submit(VideoBuffer buffer) override {
    lastTiming_ = buffer.timing();
    Scene scene = buffer.pictureScene();
    std::optional<background::Motion> motion;
    if (!area_)
      area_ = limit_.in(buffer.mapping());
    if (buffer.pace() == Pace::VeryLate) {
      segmenter_->skip(lastTiming_.elapsed);
      alarm_->skip(lastTiming_.elapsed);
    } else {
      motion = analyze(buffer.picture(), scene);
      watch(buffer.picture(), motion->cut && !motion->gradual);
    }
    if (settings().objects)
      addObjects(motion.has_value(), scene);
    buffer.setMotion(motion);
    buffer.setPictureScene(std::move(scene));
    output(masks_ ? maskOutput_.draw(buffer, format().info) : std::move(buffer).release());
  }

  background::Motion analyze(const Picture& picture, Scene& scene) {
    background::Motion motion =
        segmenter_->analyze(picture.luma(), picture.lumaRange(), lastTiming_.elapsed,
                            {.mode = settings().mode,
                             .learningRate = chosen(settings().learningRate),
                             .threshold = chosen(settings().threshold),
                             .pixelMask = settings().pixelMask || masks_});
    scene.cut |= motion.cut;
    scene.gradual |= motion.gradual;
    if (motion.cut)
      GST_DEBUG_OBJECT(owner(), "%s cut at %" GST_TIME_FORMAT, motion.gradual ? "gradual" : "hard",
                       GST_TIME_ARGS(lastTiming_.streamTime.count()));
    return motion;
  }

  void watch(const Picture& picture, bool hardCut) {
    if (hardCut)
      alarm_->restart();
    if (alarm_->update(picture.luma(), picture.lumaRange(), lastTiming_.elapsed,
                       {.leastArea = chosen(settings().minArea),
                        .threshold = chosen(settings().threshold),
                        .stopDelay = settings().stopDelay,
                        .watches = [this](PointF point) { return watches(point); }}))
      postAlarm();
  }

  bool watches(PointF point) const { return area_->contains(point); }

  void addObjects(bool analyzed, Scene& scene) {
    std::vector<Object> objects;
    if (analyzed) {
      objects = segmenter_->movingObjects(
          chosen(settings().minArea).value_or(background::kLeastObjectShare));
    }
    LabelCoverage coverage{background::kMotionLabel};
    if (analyzed && objects.size() < background::kMostMovingObjects) {
      coverage.lag = 0s;
      std::ranges::transform(area_->pieces(), std::back_inserter(coverage.areas), toFloat);
    }
    scene.coverage.merge(coverage);
    std::erase_if(objects, [this](const Object& object) { return !watches(object.box.center()); });
    std::ranges::move(objects, std::back_inserter(scene.objects));
  }

  bool takeDownstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && alarm_->stop())
      postAlarm();
    return false;
  }

  void postAlarm() const {
    GST_DEBUG_OBJECT(owner(), "motion %s", alarm_->moving() ? "started" : "stopped");
    post(gst_structure_new(alarm_->moving() ? "spot-motion-started" : "spot-motion-stopped",
                           "stream-time", G_TYPE_UINT64, guint64(lastTiming_.streamTime.count()),
                           "running-time", G_TYPE_UINT64, clockTimeOf(lastTiming_.runningTime),
                           nullptr));
  }

  std::optional<background::Segmenter> segmenter_;
  std::optional<background::MotionAlarm> alarm_;
  search::AreaLimit limit_;
  std::optional<search::SearchArea> area_;  // The limit in this stream's picture.
  bool masks_ = false;
  MaskOutput maskOutput_;
  Timing lastTiming_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotbackground, spot::plugin::Background, "GstSpotBackground")
