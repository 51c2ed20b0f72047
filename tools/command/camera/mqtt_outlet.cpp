// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/mqtt_outlet.h"

#include <utility>

#include "base/error.h"
#include "command/console.h"
#include "command/interruption.h"

namespace spot::command::camera {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostQueuedBytes = 16 << 20;
constexpr Duration kPatienceAtTheEnd = 2s;

}  // namespace

MqttOutlet::MqttOutlet(const std::string& name, const MqttSettings& settings)
    : topics_(name, settings),
      publisher_(
          {.warn = warn,
           .dropped = [](std::uint64_t, const std::string& text) { warn(text); },
           .fail = [this](const std::exception_ptr& fault) { fault_.set_exception(fault); }}) {
  plugin::mqtt::Broker broker = settings.broker;
  broker.will = topics_.availability(false);
  // Under one id a new connection ends the old, whose will then cannot follow our "online".
  broker.clientId = topics_.id();
  plugin::mqtt::checkTopic(broker.will->topic);
  plugin::mqtt::checkTopic(topics_.discoveryTopic());
  publisher_.start(broker, kMostQueuedBytes);
  publisher_.setState(topics_.state(status_, dropped_));
}

void MqttOutlet::write(const std::string& line) { publisher_.push(topics_.event(line)); }

void MqttOutlet::show(const Status& status) {
  status_ = status;
  publisher_.setState(topics_.state(status_, dropped_));
}

void MqttOutlet::poll() {
  if (failed_.wait_for(0s) == std::future_status::ready)
    failed_.get();
  if (const std::uint64_t dropped = publisher_.counts().dropped;
      std::exchange(dropped_, dropped) != dropped)
    show(status_);
}

void MqttOutlet::finish() {
  try {
    publisher_.finish(kPatienceAtTheEnd);
  } catch (const Error&) {
    // Whoever stops us wants no error. What is dropped is reported anyway.
    if (!interruption())
      throw;
  }
  poll();
}

}  // namespace spot::command::camera
