// SPDX-License-Identifier: LGPL-2.1-or-later
// What a camera publishes where, and how Home Assistant learns of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "command/camera/outlet.h"
#include "command/camera/settings.h"
#include "mqtt/broker.h"

namespace spot::command::camera {

using plugin::mqtt::Message;

/// Only availability and discovery are retained, so that no value outlives its camera.
class Topics {
 public:
  Topics(std::string name, MqttSettings settings);

  /// The camera's own, wherever it is on this broker, in the letters that any id may have.
  std::string id() const;
  std::string discoveryTopic() const;
  Message event(const std::string& line) const;
  Message availability(bool online) const;
  /// Discovery, then each value if the camera is online, then availability.
  std::vector<Message> state(const Status& status, std::uint64_t droppedEvents) const;

 private:
  struct Entity;

  std::vector<Entity> entitiesOf(const Status& status, std::uint64_t droppedEvents) const;
  Message discovery(const std::vector<Entity>& entities) const;

  std::string name_;
  MqttSettings settings_;
};

}  // namespace spot::command::camera
