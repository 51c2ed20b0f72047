// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "mqtt/broker.h"

struct mosquitto;

namespace spot::plugin::mqtt {

/// These throw Error for what could never work.
void checkBroker(const Broker& broker);
void checkTopic(const std::string& topic);

class ConnectionLost : public std::runtime_error {
 public:
  ConnectionLost(const std::string& cause, bool refused)
      : runtime_error(cause), refused_(refused) {}

  /// The login or a certificate is at fault, so another try will not help.
  bool refused() const { return refused_; }

 private:
  bool refused_;
};

/// The numeric addresses of `host`, of which there is at least one. Waits, and throws
/// ConnectionLost.
std::vector<std::string> addressesOf(const std::string& host);

/// One connection, used by one thread, which must block SIGPIPE. Its calls throw ConnectionLost.
class Connection {
 public:
  /// Starts to connect to one of the broker's addresses. Only looking up its name waits.
  Connection(const Broker& broker, const std::string& address);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The broker has accepted us.
  bool ready() const { return answer_ == 0; }
  /// Returns the message's id.
  int publish(const Message& message);
  /// The ids of the messages that have arrived since the last call, as far as their QoS tells.
  std::vector<int> takeDelivered();
  /// Reads and writes, after waiting a short while for the network or for `wakeFd`.
  void serve(int wakeFd);

 private:
  struct Destroy {
    void operator()(mosquitto* client) const;
  };

  void secure();
  void connect(const std::string& address);
  void check(int result) const;

  const Broker& broker_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  int answer_ = -1;  ///< CONNACK's code.
  std::string tlsFault_;
  std::vector<int> delivered_;
  std::unique_ptr<mosquitto, Destroy> client_;
};

}  // namespace spot::plugin::mqtt
