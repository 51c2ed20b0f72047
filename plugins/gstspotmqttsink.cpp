// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotmqttsink
 *
 * Publishes each text buffer as one MQTT message, without its last line end. It never holds the
 * stream up: while the broker is away messages wait in a bounded queue, and when that overflows the
 * oldest are dropped, with a warning and a `spot-mqtt-dropped` element message.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotexport events=true ! \
 *     spotmqttsink host=localhost topic=studio/faces
 * ```
 */
#include "gstspotmqttsink.h"

#include <gst/base/gstbasesink.h>

#include "base/element_class.h"
#include "base/glib_strings.h"
#include "base/password_file.h"
#include "mqtt/publisher.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;

struct MqttSettings : mqtt::Broker {
  std::string topic = "spotter";
  bool retain = false;
  std::string passwordFile;
  std::uint64_t mostBytes = 16 << 20;
  Duration eosTimeout = 5s;
};

std::string withoutLineEnd(std::string text) {
  for (const char end : {'\n', '\r'}) {
    if (text.ends_with(end))
      text.pop_back();
  }
  return text;
}

class MqttSink : public Configured<MqttSettings, Element> {
 public:
  explicit MqttSink(GstElement* owner) : Configured(owner) {
    // Waiting for the clock would hold up a tee. The sink still prerolls, on spotexport's gaps if
    // need be: after decodebin, a pipeline whose only sink does not can lose its EOS and never end.
    gst_base_sink_set_sync(GST_BASE_SINK(owner), FALSE);
  }

  static GType parentType() { return GST_TYPE_BASE_SINK; }

  static void describe(ElementClass<MqttSink>& element) {
    element.metadata("MQTT sink", "Sink/Network", "Publishes text buffers to an MQTT broker");
    element.pad(GST_PAD_SINK,
                "text/x-raw; application/json; application/x-subtitle-vtt; "
                "application/x-onvif-metadata");
    describeProperties(element);

    GstBaseSinkClass& klass = *GST_BASE_SINK_CLASS(element.get());
    klass.start = hook<&MqttSink::start>;
    klass.stop = hook<&MqttSink::stop>;
    klass.unlock = hook<&MqttSink::setFlushing<true>>;
    klass.unlock_stop = hook<&MqttSink::setFlushing<false>>;
    klass.render = render;
    klass.event = event;
  }

 private:
  static void describeProperties(ElementClass<MqttSink>& element) {
    const auto text = [&](const char* name, const char* blurb, std::string Settings::*field) {
      element.text(name, blurb, field, kWhileStopped);
    };
    text("host", "The broker's name or address", &Settings::host);
    element.number("port", "The broker's port", &Settings::port, 1, 65535, kWhileStopped);
    text("topic", "The topic to publish on", &Settings::topic);
    element.number("qos-level",
                   "MQTT's quality of service: 0, or 1 or 2 to have messages acknowledged",
                   &Settings::qos, 0, 2, kWhileStopped);
    element.flag("retain", "Have the broker keep the last message for new subscribers",
                 &Settings::retain, kWhileStopped);
    text("client-id", "The name of this client (empty = a random one)", &Settings::clientId);
    text("username", "The user to log in as", &Settings::username);
    // Write-only, so that gst-launch-1.0 -v and pipeline graphs cannot show it.
    element.property(
        g_param_spec_string("password", "Password", "The user's password; prefer password-file",
                            nullptr, GParamFlags(G_PARAM_WRITABLE | kWhileStopped)),
        {}, [](gpointer object, const GValue* value) {
          const char* password = g_value_get_string(value);
          of<MqttSink>(object).changeSettings("password", [&](Settings& settings) {
            settings.password = password ? password : "";
          });
        });
    text("password-file", "A file that holds the password", &Settings::passwordFile);
    element.flag("tls", "Encrypt, and verify the broker; port 8883, ca-file and cert-file imply it",
                 &Settings::tls, kWhileStopped);
    text("ca-file", "The authorities to trust, in PEM (empty = the system's)", &Settings::caFile);
    text("cert-file", "This client's certificate, in PEM", &Settings::certificateFile);
    text("key-file", "This client's private key, in PEM", &Settings::keyFile);
    element.number("max-queued-bytes",
                   "The most to keep for the broker; past it the oldest is dropped",
                   &Settings::mostBytes, 0, 1 << 30, kWhileStopped);
    element.number("eos-timeout", "How long the end waits for a broker that takes nothing, in ns",
                   &Settings::eosTimeout, 0s, 1h, kWhileStopped);
    element.structure("delivery", "Messages published, dropped and queued, and whether connected",
                      &MqttSink::delivery);
  }

  template <void (MqttSink::*kWork)()>
  static gboolean hook(GstBaseSink* sink) {
    MqttSink& self = of<MqttSink>(sink);
    return self.guard([&] { (self.*kWork)(); });
  }

  static GstFlowReturn render(GstBaseSink* sink, GstBuffer* buffer) {
    MqttSink& self = of<MqttSink>(sink);
    bool queued = false;
    self.guard([&] {
      std::string text = bytesOf(buffer);
      queued = text.empty() ||
               self.publisher_.push({self.settings().topic, withoutLineEnd(std::move(text)),
                                     self.settings().retain});
    });
    return queued ? GST_FLOW_OK : GST_FLOW_ERROR;
  }

  static gboolean event(GstBaseSink* sink, GstEvent* event) {
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS)
      hook<&MqttSink::finish>(sink);
    return GST_BASE_SINK_CLASS(g_type_class_peek(GST_TYPE_BASE_SINK))->event(sink, event);
  }

  void start() {
    applySettings(true);
    mqtt::checkTopic(settings().topic);
    mqtt::Broker broker = settings();
    if (!settings().passwordFile.empty())
      broker.password = readPassword(settings().passwordFile, "password-file");
    publisher_.start(broker, settings().mostBytes);
    GST_INFO_OBJECT(owner(), "publishing on %s at %s, %s TLS", settings().topic.c_str(),
                    broker.address().c_str(), broker.encrypted() ? "with" : "without");
  }

  void stop() { publisher_.stop(); }
  void finish() {
    GST_DEBUG_OBJECT(owner(), "waiting for %" G_GUINT64_FORMAT " messages to be delivered",
                     publisher_.counts().queued);
    publisher_.finish(settings().eosTimeout);
  }
  template <bool kFlushing>
  void setFlushing() {
    publisher_.setFlushing(kFlushing);
  }

  GstStructure* delivery() const {
    const mqtt::Publisher::Counts counts = publisher_.counts();
    return gst_structure_new("spot-mqtt-delivery", "published", G_TYPE_UINT64, counts.published,
                             "dropped", G_TYPE_UINT64, counts.dropped, "queued", G_TYPE_UINT64,
                             counts.queued, "connected", G_TYPE_BOOLEAN, gboolean(counts.connected),
                             nullptr);
  }

  mqtt::Publisher::Listener busListener() {
    return {.warn = [this](const std::string& text) { warn(text); },
            .dropped =
                [this](guint64 count, const std::string& text) {
                  post(gst_structure_new("spot-mqtt-dropped", "dropped", G_TYPE_UINT64, count,
                                         nullptr));
                  warn(text + " A larger max-queued-bytes rides out a longer break.");
                },
            .fail =
                [this](const std::exception_ptr& fault) {
                  guard([&] { std::rethrow_exception(fault); });
                }};
  }

  mqtt::Publisher publisher_{busListener()};
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotmqttsink, spot::plugin::MqttSink, "GstSpotMqttSink")
