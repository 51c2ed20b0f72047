// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/pipeline.h"

#include <optional>
#include <set>

#include "base/error.h"
#include "command/console.h"
#include "command/interruption.h"

namespace spot::command {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Duration kTick = 100ms;
/// A source that has stalled never passes on the end of its stream.
constexpr Duration kLongestDrain = 20s;
constexpr const char* kStop = "spotter-stop";

/// GStreamer's own elements keep the cause for the debug text, after a line that gives their place.
std::string textOf(GstMessage* message, const GError* error, const char* debug) {
  std::string text = error->message;
  const char* cause = debug ? strchr(debug, '\n') : nullptr;
  if (cause && GST_MESSAGE_SRC(message))
    text += std::string(" (") + GST_MESSAGE_SRC_NAME(message) + ": " + (cause + 1) + ")";
  return text;
}

Error errorOf(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  g_autofree char* debug = nullptr;
  gst_message_parse_error(message, &error, &debug);
  const bool setting = g_error_matches(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS);
  return {setting ? Error::Kind::Setting : Error::Kind::Stream, textOf(message, error, debug)};
}

void warnOnce(GstMessage* message, const std::string& subject, std::set<std::string>& said) {
  g_autoptr(GError) error = nullptr;
  g_autofree char* debug = nullptr;
  gst_message_parse_warning(message, &error, &debug);
  if (said.insert(error->message).second)
    warn((subject.empty() ? "" : subject + ": ") + textOf(message, error, debug));
}

}  // namespace

Pipeline::Pipeline() : pipeline_(makeElement("pipeline")) {}

Pipeline::~Pipeline() { gst_element_set_state(get(), GST_STATE_NULL); }

GstElement* Pipeline::add(GstElement* element) {
  gst_bin_add(GST_BIN(get()), element);
  return element;
}

void Pipeline::play(const PlayOptions& options) {
  try {
    watch(options);
  } catch (...) {
    gst_element_set_state(get(), GST_STATE_NULL);
    throw;
  }
  gst_element_set_state(get(), GST_STATE_NULL);
}

void Pipeline::throwIfFailed() {
  if (const plugin::MessagePtr error{
          gst_bus_pop_filtered(GST_ELEMENT_BUS(get()), GST_MESSAGE_ERROR)})
    throw errorOf(error.get());
}

void Pipeline::stop() {
  gst_element_post_message(
      get(), gst_message_new_application(GST_OBJECT(get()), gst_structure_new_empty(kStop)));
}

void Pipeline::fail(const std::string& text) {
  g_autoptr(GError) error =
      g_error_new_literal(GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, text.c_str());
  gst_element_post_message(get(), gst_message_new_error(GST_OBJECT(get()), error, nullptr));
}

void Pipeline::watch(const PlayOptions& options) {
  const bool started = gst_element_set_state(get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
  std::optional<Clock::time_point> drainEnd;
  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop(GST_ELEMENT_BUS(get()), kTick.count());
    if (!message && !started)
      throw Error(Error::Kind::Stream, "The pipeline does not start. GST_DEBUG=2 may show why.");
    if (message && options.onMessage)
      options.onMessage(message);
    const GstMessageType type = message ? GST_MESSAGE_TYPE(message) : GST_MESSAGE_UNKNOWN;
    if (type == GST_MESSAGE_ERROR)
      throw errorOf(message);
    if (type == GST_MESSAGE_EOS || (message && gst_message_has_name(message, kStop)))
      return;
    if (type == GST_MESSAGE_WARNING && options.showWarnings)
      warnOnce(message, options.subject, said_);
    if (type == GST_MESSAGE_LATENCY)
      gst_bin_recalculate_latency(GST_BIN(get()));
    if (options.onTick)
      options.onTick();

    if (!options.drainOnInterruption || (drainEnd && Clock::now() > *drainEnd)) {
      throwIfInterrupted();
    } else if (interruption() && !drainEnd) {
      drainEnd = Clock::now() + kLongestDrain;
      gst_element_send_event(get(), gst_event_new_eos());
    }
  }
}

}  // namespace spot::command
