// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/video_element.h"

#include <gst/base/gstbasesink.h>

#include <array>
#include <utility>

#include "base/error.h"
#include "base/lending.h"
#include "base/upstream.h"

namespace spot::plugin {
namespace {

/// Beside those that wait, one is on its way in and one on its way out.
guint framesFor(Duration time, Duration framePeriod) { return guint(time / framePeriod + 2); }

/// GStreamer's macros for this mix two enums, which C++20 deprecates.
bool hasFlag(GstEvent* event, GstEventTypeFlags flag) {
  return gst_event_type_get_flags(GST_EVENT_TYPE(event)) & flag;
}

}  // namespace

/// GstBaseTransform's virtual functions.
struct VideoElement::Hooks {
  static VideoElement& self(GstBaseTransform* transform) { return of<VideoElement>(transform); }

  static GstBaseTransformClass& parent() {
    return *GST_BASE_TRANSFORM_CLASS(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
  }

  static gboolean start(GstBaseTransform* transform) {
    VideoElement& element = self(transform);
    return element.guard([&] {
      element.applySettings(true);
      element.start();
      guardTees(element);
    });
  }

  /// Before any data flows, since a queue lets a tee run ahead of our caps; and again at the caps,
  /// which give the frame rate.
  static void guardTees(VideoElement& element) {
    if (const Duration time = element.delay(); time > Duration::zero())
      element.branches_.guardTees(element.transform()->sinkpad,
                                  framesFor(time, element.format_.framePeriod()));
  }

  static gboolean stop(GstBaseTransform* transform) {
    VideoElement& element = self(transform);
    return element.guard([&] {
      element.forgetStream();
      element.format_ = {};
      element.warnedOfNoQueue_ = false;
      element.branches_.stopGuarding();
      element.reserved_ = element.asked_ = 0;
      element.stop();
    });
  }

  static GstCaps* transformCaps(GstBaseTransform* transform, GstPadDirection direction,
                                GstCaps* caps, GstCaps* filter) {
    CapsPtr result;
    if (!self(transform).guard([&] { result = self(transform).transformCaps(direction, caps); }))
      return gst_caps_new_empty();
    return filter ? gst_caps_intersect_full(filter, result.get(), GST_CAPS_INTERSECT_FIRST)
                  : result.release();
  }

  static gboolean setCaps(GstBaseTransform* transform, GstCaps* input, GstCaps* output) {
    VideoElement& element = self(transform);
    return element.guard([&] {
      GstVideoInfo info;
      if (!gst_video_info_from_caps(&info, input))
        throw Error(Error::Kind::Stream,
                    "The video's caps are incomplete, or its frames too large.");
      element.format_.info = info;
      element.roomFor_ = 0;
      element.applySettings(false);
      guardTees(element);
      element.negotiated(output);
    });
  }

  static GstFlowReturn generateOutput(GstBaseTransform* transform, GstBuffer** output) {
    VideoElement& element = self(transform);
    if (BufferPtr input{std::exchange(transform->queued_buf, nullptr)}) {
      if (!element.format_.info.finfo)
        return GST_FLOW_NOT_NEGOTIATED;
      if (const GstFlowReturn flow = std::exchange(element.drainFlow_, GST_FLOW_OK);
          flow != GST_FLOW_OK)
        return flow;
      if (!element.guard([&] { element.receive(std::move(input)); }))
        return GST_FLOW_ERROR;
    }
    *output = element.nextOutput().release();
    return GST_FLOW_OK;
  }

  template <bool (VideoElement::*kTake)(GstEvent*), auto kForward>
  static gboolean event(GstBaseTransform* transform, GstEvent* event) {
    VideoElement& element = self(transform);
    if (GST_EVENT_TYPE(event) == GST_EVENT_LATENCY)
      element.latencyStale_ = true;
    bool taken = false;
    const bool handled = element.guard([&] { taken = (element.*kTake)(event); });
    if (handled && !taken)
      return (parent().*kForward)(transform, event);
    gst_event_unref(event);
    return handled;
  }

  static gboolean query(GstBaseTransform* transform, GstPadDirection direction, GstQuery* query) {
    VideoElement& element = self(transform);
    if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN && !element.guard([&] { element.pushHeld(); }))
      return FALSE;
    bool answered = parent().query(transform, direction, query);
    if (GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM)
      return element.guard([&] { answered |= element.answerQuery(query); }) && answered;
    if (!answered)
      return FALSE;
    if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
      return element.guard(
          [&] { addLatency(query, element.delay() + element.queueLatency_.load()); });
    return TRUE;
  }

  static gboolean proposeAllocation(GstBaseTransform* transform, GstQuery* decided,
                                    GstQuery* query) {
    VideoElement& element = self(transform);
    bool answered = true;
    return element.guard([&] {
      if (element.passesFrames()) {
        answered = parent().propose_allocation(transform, decided, query);
      } else {
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
      }
      // imagefreeze passes on its decoder's query before it has sent any caps.
      GstCaps* caps = nullptr;
      gst_query_parse_allocation(query, &caps, nullptr);
      VideoFormat format;
      const Duration time = element.holdTime();
      element.reserved_ = element.asked_ = 0;
      if (time > Duration::zero() && caps && gst_video_info_from_caps(&format.info, caps)) {
        element.reserved_ = framesFor(time, format.framePeriod());
        element.asked_ = reserveBuffers(query, element.reserved_, format.info.size);
        answered = true;
      }
    }) && answered;
  }

  static void addLatency(GstQuery* query, Duration latency) {
    gboolean live = FALSE;
    GstClockTime least = 0, most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    gst_query_set_latency(query, live, least + latency.count(),
                          GST_CLOCK_TIME_IS_VALID(most) ? most + latency.count() : most);
  }
};

void VideoElement::describeVideo(ElementClassBase& element, const char* outputCaps) {
  element.pad(GST_PAD_SINK, GST_SPOT_VIDEO_CAPS);
  element.pad(GST_PAD_SRC, outputCaps);

  // Not GstVideoFilter: that maps for writing, which copies shared pixels, and drops late frames.
  // With no transform function the base class stays in passthrough, so downstream's allocation
  // reaches upstream. An element with nothing to draw never maps the frame for writing.
  GstBaseTransformClass& klass = *GST_BASE_TRANSFORM_CLASS(element.get());
  klass.start = Hooks::start;
  klass.stop = Hooks::stop;
  klass.transform_caps = Hooks::transformCaps;
  klass.set_caps = Hooks::setCaps;
  klass.generate_output = Hooks::generateOutput;
  klass.sink_event = Hooks::event<&VideoElement::observe, &GstBaseTransformClass::sink_event>;
  klass.src_event =
      Hooks::event<&VideoElement::takeUpstreamEvent, &GstBaseTransformClass::src_event>;
  klass.query = Hooks::query;
  klass.propose_allocation = Hooks::proposeAllocation;
}

CapsPtr VideoElement::transformCaps(GstPadDirection, GstCaps* caps) const {
  return CapsPtr(gst_caps_ref(caps));
}

void VideoElement::submit(VideoBuffer buffer) {
  process(buffer);
  output(std::move(buffer).release());
}

void VideoElement::receive(BufferPtr buffer) {
  // Such a buffer only marks time, and has no picture.
  if (GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size(buffer.get()) == 0) {
    if (GST_BUFFER_PTS_IS_VALID(buffer.get()))
      Hooks::event<&VideoElement::observe, &GstBaseTransformClass::sink_event>(
          transform(), gst_event_new_gap(buffer->pts, buffer->duration));
    return;
  }

  const Timing timing = timeline_.next(buffer.get(), transform()->segment, format_.framePeriod());
  VideoBuffer frame(keepable(std::move(buffer)), format_, timing, paceOf(timing), context_);
  const bool sameShape = std::exchange(lastMapping_, frame.mapping()) == frame.mapping();
  if (!timing.continues || !sameShape) {
    GST_DEBUG_OBJECT(owner(), "restarting at %" GST_TIME_FORMAT,
                     GST_TIME_ARGS(timing.streamTime.count()));
    drain();
    restart();
  }
  gst_object_sync_values(GST_OBJECT(owner()), timing.streamTime.count());
  applySettings(false);
  makeRoomOnOtherBranches(frame.get()->pts);
  submit(std::move(frame));
}

/// The longest that a frame stays in this element, and in the queue that it speaks for.
Duration VideoElement::holdTime() { return delay() + (live() ? queueLatency_.load() : Duration{}); }

/// `buffer`, or a copy if holding it could starve upstream.
BufferPtr VideoElement::keepable(BufferPtr buffer) {
  // Frames may come faster than the caps say.
  const std::optional asked = held() < reserved_ ? std::optional(asked_) : std::nullopt;
  const bool copy = holdTime() > Duration::zero() && !canBeSpared(buffer.get(), asked);
  if (std::exchange(copying_, copy) != copy)
    GST_DEBUG_OBJECT(owner(), "holding %s", copy ? "copies" : "upstream's own buffers");
  if (!copy)
    return buffer;
  buffer.reset(gst_buffer_copy_deep(buffer.get()));
  if (!buffer)
    throw Error(Error::Kind::Stream, "A frame cannot be copied. Download it to system memory.");
  return buffer;
}

/// Before the frame at `pts` is submitted.
void VideoElement::makeRoomOnOtherBranches(GstClockTime pts) {
  const Duration time = holdTime();
  if (time == Duration::zero() || held() < roomFor_)
    return;
  roomFor_ = held() + 1;
  const Duration period = format_.framePeriod();
  const guint frames = std::max(framesFor(time, period), guint(roomFor_ + 1));
  GST_LOG_OBJECT(owner(), "making room for %u frames on any other branch", frames);
  branches_.guardTees(transform()->sinkpad, frames);
  const auto unqueued = branches_.makeRoom(transform()->sinkpad, frames, time + 2 * period);
  for (const ObjectPtr<GstElement>& sink : unqueued) {
    if (GST_IS_BASE_SINK(sink.get()) && gst_base_sink_get_sync(GST_BASE_SINK(sink.get())) &&
        !std::exchange(warnedOfNoQueue_, true)) {
      warn(std::string(GST_OBJECT_NAME(sink.get())) +
           " holds up the tee, so this branch will be late. Start its branch with a queue.");
    }
  }
  // Such a sink blocks the tee at the first frame until ours has prerolled too.
  if (!unqueued.empty() && !live() && held() + ready_.size() == 0) {
    const GstClockTime start = GST_CLOCK_TIME_IS_VALID(pts) ? pts : transform()->segment.start;
    gst_pad_push_event(transform()->srcpad, gst_event_new_gap(start, 0));
  }
}

/// Acts on an event from upstream. Returns true if it is not to be forwarded now.
bool VideoElement::observe(GstEvent* event) {
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_STREAM_START:
      pushHeld();
      drainFlow_ = GST_FLOW_OK;
      timeline_.interrupt();
      format_.orientation = {};
      latencyStale_ = true;
      break;
    case GST_EVENT_SEGMENT:
      pushHeld();
      timeline_.newSegment();
      // Downstream had only reached the end of the segment before.
      if (drainFlow_ == GST_FLOW_EOS)
        drainFlow_ = GST_FLOW_OK;
      break;
    case GST_EVENT_CAPS:
    case GST_EVENT_GAP:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_EOS:
      pushHeld();
      break;
    case GST_EVENT_FLUSH_STOP:
      forgetStream();
      break;
    case GST_EVENT_TAG:
      noteOrientation(event);
      break;
    default:
      break;
  }
  const bool taken = takeDownstreamEvent(event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_EOS) {
    pushReady();
    // No frame follows to take the flow upstream. An element that returns an error has posted it.
    if (drainFlow_ == GST_FLOW_NOT_NEGOTIATED || drainFlow_ == GST_FLOW_NOT_SUPPORTED)
      GST_ELEMENT_FLOW_ERROR(owner(), drainFlow_);
  }
  return taken || postpone(event);
}

void VideoElement::noteOrientation(GstEvent* tagEvent) {
  GstTagList* tags = nullptr;
  gst_event_parse_tag(tagEvent, &tags);
  GstVideoOrientationMethod method{};
  if (!gst_video_orientation_from_tag(tags, &method))
    return;
  const bool turned = turnedUpstream(transform()->sinkpad);
  GST_DEBUG_OBJECT(owner(), "%s orientation %d", turned ? "upstream has obeyed" : "obeying",
                   method);
  format_.orientation = turned ? GST_VIDEO_ORIENTATION_IDENTITY : method;
}

/// A serialized event must not overtake the frames that are held.
bool VideoElement::postpone(GstEvent* event) {
  if (!hasFlag(event, GST_EVENT_TYPE_SERIALIZED) || held() + ready_.size() == 0)
    return false;
  waiting_.push_back({EventPtr(gst_event_ref(event)), held() + ready_.size()});
  return true;
}

/// Sends the events that are due, and gives the frame that follows them, if it is ready.
BufferPtr VideoElement::nextOutput() {
  // An element that fails may drop its frames.
  const bool noFrames = held() + ready_.size() == 0;
  for (; !waiting_.empty() && (noFrames || waiting_.front().framesAhead == 0); waiting_.pop_front())
    Hooks::parent().sink_event(transform(), waiting_.front().event.release());
  if (ready_.empty())
    return nullptr;
  for (WaitingEvent& waiting : waiting_)
    --waiting.framesAhead;
  BufferPtr buffer = std::move(ready_.front());
  ready_.pop_front();
  return buffer;
}

void VideoElement::pushHeld() {
  drain();
  pushReady();
}

/// An event has no flow to return, so the next frame returns it.
void VideoElement::pushReady() {
  while (BufferPtr buffer = nextOutput()) {
    if (drainFlow_ == GST_FLOW_OK)
      drainFlow_ = gst_pad_push(transform()->srcpad, buffer.release());
  }
}

void VideoElement::forgetStream() {
  discard();
  ready_.clear();
  // Tags and the like outlast a flush, as in a queue.
  for (const WaitingEvent& waiting : std::exchange(waiting_, {})) {
    if (hasFlag(waiting.event.get(), GST_EVENT_TYPE_STICKY))
      gst_pad_store_sticky_event(transform()->srcpad, waiting.event.get());
  }
  drainFlow_ = GST_FLOW_OK;
  timeline_.interrupt();
  pacer_ = {};
  latencyStale_ = true;
}

bool VideoElement::live() {
  if (latencyStale_.exchange(false)) {
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gboolean live = FALSE;
    GstClockTime least = 0;
    if (gst_pad_peer_query(transform()->sinkpad, query))
      gst_query_parse_latency(query, &live, &least, nullptr);
    roomFor_ = 0;  // The latency is worked out anew when a branch is added.
    liveLatency_ = live ? std::optional(Duration(least)) : std::nullopt;
  }
  return liveLatency_.has_value();
}

Pace VideoElement::paceOf(const Timing& timing) {
  if (!timing.runningTime || !live())
    return Pace::OnTime;
  const GstClockTime now = gst_element_get_current_running_time(owner());
  if (!GST_CLOCK_TIME_IS_VALID(now))
    return Pace::OnTime;
  const Duration delay = Duration(now) - *timing.runningTime - liveLatency_.value_or(Duration{});
  const Pace pace =
      pacer_.pace(delay, std::max(budget_.load(), 2 * timing.duration), Duration(now));
  constexpr std::array kNames = {"on time", "late", "very late"};
  const GstDebugLevel level = std::exchange(pace_, pace) == pace ? GST_LEVEL_LOG : GST_LEVEL_DEBUG;
  GST_CAT_LEVEL_LOG(category(), level, owner(), "%s, with a delay of %" GST_STIME_FORMAT,
                    kNames.at(size_t(pace)), GST_STIME_ARGS(delay.count()));
  return pace;
}

}  // namespace spot::plugin
