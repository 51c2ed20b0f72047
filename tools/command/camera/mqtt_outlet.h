// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <future>

#include "command/camera/outlet.h"
#include "command/camera/topics.h"
#include "mqtt/publisher.h"

namespace spot::command::camera {

class MqttOutlet : public Outlet {
 public:
  /// Throws Error for settings that could never work.
  MqttOutlet(const std::string& name, const MqttSettings& settings);

  void write(const std::string& line) override;
  void show(const Status& status) override;
  void poll() override;
  void finish() override;

 private:
  Topics topics_;
  Status status_;
  std::uint64_t dropped_ = 0;
  std::promise<void> fault_;
  std::future<void> failed_ = fault_.get_future();
  plugin::mqtt::Publisher publisher_;
};

}  // namespace spot::command::camera
