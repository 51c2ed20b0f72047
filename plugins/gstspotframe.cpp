// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotframe
 *
 * Crops to another aspect or a closer shot, as a camera operator would. The window is on the chosen
 * objects or the main subject; it rests until it must move, then eases, and it cuts when the
 * programme cuts. Objects and coverage go on in the window's coordinates.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotframe aspect=9/16 ! \
 *     videoconvert ! autovideosink
 * ```
 */
#include "gstspotframe.h"

#include <atomic>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/hiding_query.h"
#include "base/selection_properties.h"
#include "base/video_element.h"
#include "frame/cropping.h"
#include "frame/planning.h"
#include "frame/window_caps.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

struct FrameSettings : SelectionSettings {
  std::string aspect = "9/16";
  double zoom = 1;
  Duration lookAhead = 1s;
  Pass pass = Pass::Single;
  std::string plan;
};

class FrameElement : public Configured<FrameSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<FrameElement>& element) {
    describeVideo(element);
    element.metadata("Automatic framing", "Filter/Effect/Video",
                     "Crops to another aspect or a closer shot, and keeps the subject in it");
    element.text("aspect",
                 "The window's width over its height as it is shown, as in 9/16, 1:1 or 0.8 (empty "
                 "= the input's)",
                 &Settings::aspect);
    element.number("zoom", "The window is this many times smaller than the largest that fits",
                   &Settings::zoom, 1, 8);
    describeSelection(element);
    element.number(
        "look-ahead",
        "In a single pass, hold frames back for this many nanoseconds, to see what is coming",
        &Settings::lookAhead, 0s, 4s, kWhileStopped);
    element.choice("pass", "Two passes over a file plan each shot as a whole", &Settings::pass,
                   "GstSpotFramePass",
                   {{Pass::Single, "single", "Plan over the look-ahead"},
                    {Pass::First, "first", "Write the plan, and put out the centre"},
                    {Pass::Second, "second", "Follow the plan"}},
                   kWhileStopped);
    element.text("plan", "The track file that the first pass writes and the second reads",
                 &Settings::plan, kWhileStopped);
  }

 private:
  void configure(const Settings& next, const Names& /*changed*/) override {
    const framing::WindowShape shape{framing::parseAspect(next.aspect), next.zoom};
    if (next.plan.empty() != (next.pass == Pass::Single))
      throw Error(Error::Kind::Setting,
                  "plan and pass go together. Set plan to a file and pass to first or second, or "
                  "set neither.");
    selection_ = next.checkedSelection(transform()->sinkpad);
    shape_ = shape;
  }

  void start() override {
    planning_ = std::make_unique<Planning>(
        *this, cropping_,
        Planning::Options{settings().pass, settings().lookAhead, settings().plan});
    lookAhead_ = planning_->delay();
  }

  void stop() override {
    planning_.reset();
    cropping_.stop();
    setWindowCaps(std::nullopt);
  }

  Duration delay() const override { return lookAhead_.load() + cropping_.hold(); }
  bool passesFrames() const override { return false; }
  size_t held() const override { return (planning_ ? planning_->held() : 0) + cropping_.held(); }

  CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps) const override {
    const std::lock_guard lock(mutex_);
    return direction == GST_PAD_SINK && windowCaps_ ? windowCaps_->outputFor(caps)
                                                    : withAnySize(caps);
  }

  void negotiated(GstCaps* output) override {
    const Size before = cropping_.windowSize();
    cropping_.negotiated(output);
    if (const Size size = cropping_.windowSize(); size != before) {
      GST_INFO_OBJECT(owner(), "the window is now %dx%d", size.width, size.height);
      planning_->startShot();
    }
  }

  void setWindowCaps(const std::optional<WindowCaps>& caps) {
    const std::lock_guard lock(mutex_);
    windowCaps_ = caps;
  }

  bool takeDownstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS)
      return false;
    GstCaps* input = nullptr;
    gst_event_parse_caps(event, &input);
    setWindowCaps(WindowCaps{shape_, format().mapping().orientation().transpose ||
                                         quarterTurnComing(transform()->sinkpad)});
    checkSizeDownstream(transform()->srcpad, transformCaps(GST_PAD_SINK, input).get());
    askForHold();
    return false;
  }

  bool takeUpstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_RECONFIGURE)
      askDownstream_ = true;
    EventPtr mapped = cropping_.pointers().mapped(event, transform()->srcpad);
    if (!mapped)
      return false;
    gst_pad_push_event(transform()->sinkpad, mapped.release());
    return true;
  }

  void askForHold() {
    const std::optional<HidingNeeds> needs = hidingNeedsDownstream(transform()->srcpad);
    if (cropping_.setHold(needs ? needs->hold : 0s)) {
      GST_DEBUG_OBJECT(owner(), "holding frames for %" GST_TIME_FORMAT,
                       GST_TIME_ARGS(delay().count()));
      gst_element_post_message(owner(), gst_message_new_latency(GST_OBJECT(owner())));
    }
  }

  /// Caps tell of no rotation tag and no crop meta, so the output's may have to change at a frame.
  void renegotiateFor(const VideoBuffer& buffer) {
    const WindowCaps wanted{shape_, buffer.mapping().orientation().transpose,
                            buffer.size() == format().size() ? Size{} : buffer.size()};
    if (std::unique_lock lock(mutex_); windowCaps_ == wanted)
      return;
    const CapsPtr input(gst_pad_get_current_caps(transform()->sinkpad));
    const CapsPtr output = wanted.outputFor(input.get());
    checkSizeDownstream(transform()->srcpad, output.get());
    // This pushes the frames that are held, which are for the old caps.
    g_autoptr(GstQuery) drain = gst_query_new_drain();
    gst_pad_query(transform()->sinkpad, drain);
    setWindowCaps(wanted);
    gst_base_transform_update_src_caps(transform(), output.get());
    negotiated(output.get());
  }

  void restart() override {
    checkNames(transform()->sinkpad, selection_);
    planning_->startShot();
    cropping_.startShot();
  }

  void submit(VideoBuffer buffer) override {
    if (askDownstream_.exchange(false))
      askForHold();
    renegotiateFor(buffer);
    planning_->submit(std::move(buffer), selection_);
  }

  void drain() override {
    if (planning_)
      planning_->drain();
    cropping_.drain();
  }

  void discard() override {
    if (planning_)
      planning_->discard();
    cropping_.discard();
  }

  Selection selection_;
  framing::WindowShape shape_;
  Cropping cropping_{*this};
  std::unique_ptr<Planning> planning_;  // Null while stopped.

  std::atomic<Duration> lookAhead_ = Settings().lookAhead;
  std::atomic<bool> askDownstream_ = false;

  mutable std::mutex mutex_;              // Guards the next. No other lock is taken under it.
  std::optional<WindowCaps> windowCaps_;  // Absent until there are caps.
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotframe, spot::plugin::FrameElement, "GstSpotFrame");
