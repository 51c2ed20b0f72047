// SPDX-License-Identifier: LGPL-2.1-or-later
// What `spotter camera` is told, by its options and its key file.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/duration.h"
#include "command/camera/address.h"
#include "command/subcommand.h"
#include "mqtt/broker.h"

namespace spot::command::camera {

struct MqttSettings {
  plugin::mqtt::Broker broker;
  std::string topic;            ///< That all of this camera's begin with.
  std::string discoveryPrefix;  ///< Empty for no discovery.
  std::optional<Duration> snapshotPeriod;
  bool snapshotShowsFaces = false;
};

struct Settings {
  Address source;
  std::string name;
  Duration timeout{};
  int connections = 0;  ///< 0 is no limit.
  std::string eventsFile;
  std::string framesFile;
  std::optional<MqttSettings> mqtt;
  std::map<std::string, std::string> properties;  ///< Of spotter and spotzones.
};

Options options();

/// The command line overrides the key file. Throws Error.
Settings readSettings(const Arguments& arguments);

}  // namespace spot::command::camera
