// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/source.h"

#include <algorithm>
#include <utility>

#include "command/interruption.h"
#include "command/pads.h"
#include "command/passwords.h"
#include "command/properties.h"

namespace spot::command::camera {
namespace {

using namespace std::chrono_literals;

/// Decoding starts at a key frame, which some cameras send only every 10 s.
constexpr Duration kLongestStart = 15s;
constexpr guint kJitterMilliseconds = 200;
constexpr const char* kEnded = "spotter-source-ended";

bool has(GstElement* element, const char* property) {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(element), property) != nullptr;
}

gboolean isVideo(GstElement* /*source*/, guint /*index*/, GstCaps* caps, gpointer /*data*/) {
  return g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "media"), "video") ==
         0;
}

/// Without this, decodebin would hold megabytes of Motion JPEG back, in case another stream begins.
void expectOneStream(GstBin* /*decoder*/, GstBin* /*parent*/, GstElement* element,
                     gpointer /*data*/) {
  if (has(element, "single-stream"))
    g_object_set(element, "single-stream", TRUE, nullptr);
}

}  // namespace

Source::Source(const Address& address, Duration timeout, Pipeline& pipeline, GstElement* consumer)
    : address_(address), timeout_(timeout), pipeline_(pipeline), consumer_(consumer) {
  // So no sound is decoded.
  g_autoptr(GstCaps) video = gst_caps_from_string("video/x-raw(ANY)");
  g_object_set(decoder_.get(), "uri", address.uri.c_str(), "caps", video, "expose-all-streams",
               FALSE, nullptr);
  g_signal_connect(decoder_.get(), "source-setup", G_CALLBACK(setUp), this);
  g_signal_connect(decoder_.get(), "deep-element-added", G_CALLBACK(expectOneStream), nullptr);
  g_signal_connect(decoder_.get(), "pad-added", G_CALLBACK(link), this);
  // Off until there is a stream to pace, or the pipeline would start its clock without one.
  g_object_set(pacer_.get(), "sync", FALSE, nullptr);
  gst_pad_add_probe(output_, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, gate, this, nullptr);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline.get()), dropWarning, this, nullptr);
  pipeline.add(decoder_.get());
  gst_element_link(pipeline.add(pacer_.get()), consumer);
}

Source::~Source() {
  // A pipeline gives up stopping at an element that has failed.
  for (GstElement* element : {consumer_, pacer_.get(), decoder_.get(), pipeline_.get()})
    gst_element_set_state(element, GST_STATE_NULL);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline_.get()), nullptr, nullptr, nullptr);
  gst_bin_remove_many(GST_BIN(pipeline_.get()), decoder_.get(), pacer_.get(), nullptr);
}

void Source::setUp(GstElement* /*decoder*/, GstElement* source, Source* self) {
  const Address& address = self->address_;
  if (!address.username.empty() && has(source, "user-id")) {
    g_object_set(source, "user-id", address.username.c_str(), "user-pw", address.password.c_str(),
                 nullptr);
  }
  if (has(source, "retries"))
    g_object_set(source, "retries", 0, nullptr);
  if (address.isRtsp()) {
    g_object_set(source, "latency", kJitterMilliseconds, nullptr);
    g_signal_connect(source, "select-stream", G_CALLBACK(isVideo), nullptr);
  }
  // Other schemes, such as rtspu, name their own transport.
  if (address.scheme == "rtsp")
    setProperty(source, "protocols", "tcp");
}

void Source::link(GstElement* /*decoder*/, GstPad* pad, Source* self) {
  if (gst_pad_link(pad, padOf(self->pacer_.get(), "sink")) == GST_PAD_LINK_OK &&
      !self->keepsTime()) {
    g_object_set(self->pacer_.get(), "sync", TRUE, nullptr);
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, stamp, self, nullptr);
  }
}

/// The pipeline's clock starts with the first frame, so that is due at once. So is each frame of
/// Motion JPEG, which has no times.
GstPadProbeReturn Source::stamp(GstPad* pad, GstPadProbeInfo* info, gpointer self) {
  std::optional<Clock::time_point>& start = static_cast<Source*>(self)->clockStart_;
  const bool first = !start;
  if (first)
    start = Clock::now();
  if (!GST_BUFFER_PTS_IS_VALID(info->data)) {
    info->data = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
    GST_BUFFER_PTS(info->data) = Duration(Clock::now() - *start).count() - gst_pad_get_offset(pad);
  } else if (first) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
    const GstSegment* segment = nullptr;
    gst_event_parse_segment(event, &segment);
    const GstClockTime due =
        gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(info->data));
    gst_pad_set_offset(pad, GST_CLOCK_TIME_IS_VALID(due) ? -gint64(due) : 0);
  }
  return GST_PAD_PROBE_OK;
}

GstPadProbeReturn Source::gate(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer self) {
  Source& source = *static_cast<Source*>(self);
  if (GST_IS_EVENT(info->data)) {
    if (GST_EVENT_TYPE(info->data) != GST_EVENT_EOS)
      return GST_PAD_PROBE_OK;
    GstElement* pacer = source.pacer_.get();
    gst_element_post_message(
        pacer, gst_message_new_application(GST_OBJECT(pacer), gst_structure_new_empty(kEnded)));
    return GST_PAD_PROBE_DROP;
  }
  source.lastFrame_ = Clock::now();
  if (!source.hasFrames_) {
    source.firstFrame_ = source.lastFrame_.load();
    source.hasFrames_ = true;
  }
  return source.closed_ ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

/// The source's warnings may quote the URL, and one that matters is followed by an error or a
/// stall.
GstBusSyncReply Source::dropWarning(GstBus* /*bus*/, GstMessage* message, gpointer self) {
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_WARNING ||
      !static_cast<Source*>(self)->sent(message))
    return GST_BUS_PASS;
  gst_message_unref(message);
  return GST_BUS_DROP;
}

bool Source::sent(GstMessage* message) const {
  return GST_MESSAGE_SRC(message) &&
         gst_object_has_as_ancestor(GST_MESSAGE_SRC(message), GST_OBJECT(decoder_.get()));
}

void Source::check(GstMessage* message) {
  if (gst_message_has_name(message, kEnded))
    disconnect(Disconnection::Kind::Ended, "The stream ended.");
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR || !sent(message))
    return;
  g_autoptr(GError) error = nullptr;
  gst_message_parse_error(message, &error, nullptr);
  if (g_error_matches(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED) &&
      !address_.isDevice())
    disconnect(Disconnection::Kind::Refused, "It refuses the login. Check username and password.");
  if (g_error_matches(error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN))
    disconnect(Disconnection::Kind::Failed,
               "No plugin decodes its video. Install GStreamer's good, bad and libav.");
  g_autoptr(GString) text = g_string_new(error->message);
  g_string_replace(text, address_.uri.c_str(), address_.shown.c_str(), 0);
  disconnect(Disconnection::Kind::Failed, withoutPasswords(text->str));
}

void Source::check() {
  if (interruption()) {
    close();
    throwIfInterrupted();
  }
  if (!hasFrames_ && Clock::now() - opened_ > std::max(kLongestStart, timeout_))
    disconnect(Disconnection::Kind::Failed, "It sends no picture.");
  if (hasFrames_ && Clock::now() - lastFrame_.load() > timeout_ && !address_.isFile())
    disconnect(Disconnection::Kind::Failed, "The stream is frozen.");
}

void Source::disconnect(Disconnection::Kind kind, std::string reason) {
  close();
  throw Disconnection{
      kind, std::move(reason),
      hasFrames_ ? std::optional(lastFrame_.load() - firstFrame_.load()) : std::nullopt};
}

void Source::close() {
  closed_ = true;
  g_autoptr(GstQuery) drain = gst_query_new_drain();
  gst_pad_peer_query(output_, drain);
}

}  // namespace spot::command::camera
