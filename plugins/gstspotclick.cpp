// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotclick
 *
 * Makes objects clickable. A click or a touch on one in the video sink posts an element message
 * named `spot-click`, judged against the frame that was on screen. With `start-tracks`, a click or
 * a drag anywhere else gives the spottrack upstream a new target.
 *
 * ```
 * gst-launch-1.0 -m filesrc location=input.mp4 ! decodebin ! spotter ! \
 *     spotclick start-tracks=true ! spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotclick.h"

#include <gst/video/navigation.h>

#include <mutex>
#include <optional>

#include "base/box_text.h"
#include "base/screen.h"
#include "base/selection_properties.h"
#include "base/target_event.h"
#include "base/video_element.h"
#include "interaction/hot_spots.h"

namespace spot::plugin {
namespace {

struct ClickSettings : SelectionSettings {
  bool startTracks = false;
  double targetSize = 0.15;
};

/// A press or a release of a mouse button or a finger.
struct Gesture {
  bool pressed = false;
  int button = 1;
  PointF point;
};

std::optional<Gesture> gestureOf(GstEvent* event) {
  constexpr int kLastButton = 3;  // X11 reports the wheel as buttons 4 and up.
  Gesture gesture;
  const GstNavigationEventType type = gst_navigation_event_get_type(event);
  if (type == GST_NAVIGATION_EVENT_MOUSE_BUTTON_PRESS ||
      type == GST_NAVIGATION_EVENT_MOUSE_BUTTON_RELEASE)
    gst_structure_get_int(gst_event_get_structure(event), "button", &gesture.button);
  else if (type != GST_NAVIGATION_EVENT_TOUCH_DOWN && type != GST_NAVIGATION_EVENT_TOUCH_UP)
    return std::nullopt;
  double x = 0;
  double y = 0;
  if (gesture.button > kLastButton || !gst_navigation_event_get_coordinates(event, &x, &y) ||
      !(std::abs(x) + std::abs(y) < kLargestCoordinate))
    return std::nullopt;
  gesture.pressed =
      type == GST_NAVIGATION_EVENT_MOUSE_BUTTON_PRESS || type == GST_NAVIGATION_EVENT_TOUCH_DOWN;
  gesture.point = {float(x), float(y)};
  return gesture;
}

class Click : public Configured<ClickSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Click>& element) {
    describeVideo(element);
    element.metadata(
        "Object hot spots", "Filter/Analyzer/Video",
        "Turns clicks on the picture into messages about objects, or into new targets");
    describeSelection(element);
    element.flag("start-tracks",
                 "A click or a drag beside the objects makes spottrack follow what is there",
                 &Settings::startTracks);
    element.number(
        "target-size",
        "The side of a target started by a click, as a share of the frame's shorter side",
        &Settings::targetSize, 0.01, 1);
  }

 private:
  /// A press that hit no object, and may become a target.
  struct Press {
    PointF point;
    Size frame;
  };

  /// Refuses a bad list at the start, not at the first click.
  void configure(const Settings& next, const Names& /*changed*/) override {
    next.checkedSelection(transform()->sinkpad);
  }

  void restart() override { checkNames(transform()->sinkpad, settings().selection()); }

  void discard() override {
    const std::lock_guard lock(mutex_);
    spots_.clear();
    press_.reset();
  }

  void stop() override { warned_ = false; }

  void process(VideoBuffer& buffer) override {
    std::optional<Scene> found = buffer.scene();
    if (!found && !std::exchange(warned_, true))
      warn(kNoObjectsWarning);
    Scene scene;
    scene.size = buffer.size();
    if (found)
      scene.objects = std::move(found->objects);
    const Timing& timing = buffer.timing();
    const std::lock_guard lock(mutex_);
    spots_.add({timing.runningTime.value_or(Duration{}), timing.streamTime, std::move(scene)});
  }

  bool takeUpstreamEvent(GstEvent* event) override {
    if (const std::optional<Gesture> gesture = gestureOf(event))
      gesture->pressed ? press(*gesture) : release(*gesture);
    return false;
  }

  /// The event names no frame, and queues may hold many, so the sink is asked what it shows.
  std::optional<interaction::HotSpots::Still> onScreen() {
    const std::optional<Duration> time = runningTimeOnScreen(transform()->srcpad);
    const std::lock_guard lock(mutex_);
    press_.reset();
    const interaction::HotSpots::Still* still = spots_.onScreen(time);
    return still ? std::optional(*still) : std::nullopt;
  }

  void press(const Gesture& gesture) {
    const std::optional<interaction::HotSpots::Still> still = onScreen();
    if (!still || !BoxF::of(still->scene.size).contains(gesture.point)) {
      GST_DEBUG_OBJECT(owner(), "press at %.0f,%.0f is on no frame", gesture.point.x,
                       gesture.point.y);
      return;
    }
    // The newest settings, so that a change counts while paused too.
    const std::optional<Object> object =
        still->objectAt(gesture.point, requestedSettings().selection());
    GST_DEBUG_OBJECT(owner(), "press at %.0f,%.0f on the frame at %" GST_TIME_FORMAT " hits %s",
                     gesture.point.x, gesture.point.y, GST_TIME_ARGS(still->streamTime.count()),
                     object ? object->label.c_str() : "nothing");
    if (object) {
      const Box box = rounded(object->box);
      // clang-format off
      post(gst_structure_new("spot-click",
          "id", G_TYPE_UINT, guint(object->id),
          "label", G_TYPE_STRING, object->label.c_str(),
          "person", G_TYPE_UINT, guint(object->person),
          "name", G_TYPE_STRING, object->name.c_str(),
          "stream-time", G_TYPE_UINT64, guint64(still->streamTime.count()),
          "x", G_TYPE_INT, box.x,
          "y", G_TYPE_INT, box.y,
          "width", G_TYPE_INT, box.width,
          "height", G_TYPE_INT, box.height,
          "button", G_TYPE_INT, gesture.button,
          "pointer-x", G_TYPE_DOUBLE, double(gesture.point.x),
          "pointer-y", G_TYPE_DOUBLE, double(gesture.point.y),
          nullptr));
      // clang-format on
    } else if (gesture.button == 1) {
      const std::lock_guard lock(mutex_);
      press_ = {gesture.point, still->scene.size};
    }
  }

  void release(const Gesture& gesture) {
    std::unique_lock lock(mutex_);
    const std::optional<Press> press = std::exchange(press_, std::nullopt);
    lock.unlock();
    const Settings requested = requestedSettings();
    if (!press || !requested.startTracks)
      return;
    const BoxF box = interaction::draggedBox(press->point, gesture.point, press->frame,
                                             float(requested.targetSize));
    GST_DEBUG_OBJECT(owner(), "asking for a target at %.0f,%.0f,%.0f,%.0f", box.x, box.y, box.width,
                     box.height);
    if (!gst_pad_push_event(transform()->sinkpad, makeTargetEvent({box, press->frame}).release()))
      warn("No element took the new target. Put spotter or spottrack before spotclick.");
  }

  bool warned_ = false;

  std::mutex mutex_;  // Guards the next two. No other lock is taken under it.
  interaction::HotSpots spots_;
  std::optional<Press> press_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotclick, spot::plugin::Click, "GstSpotClick");
