// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct mosquitto;

namespace spot::plugin::mqtt {

struct Broker {
  std::string host = "localhost";
  int port = 1883;
  std::string topic = "spotter";
  int qos = 1;
  bool retain = false;
  std::string clientId;
  std::string username;
  std::string password;
  bool tls = false;
  std::string caFile;  ///< The system's authorities if empty.
  std::string certificateFile;
  std::string keyFile;

  std::string address() const { return host + ':' + std::to_string(port); }
  /// Throws Error for what could never work.
  void check() const;
};

class ConnectionLost : public std::runtime_error {
 public:
  ConnectionLost(const std::string& cause, bool refused)
      : runtime_error(cause), refused_(refused) {}

  /// The login or a certificate is at fault, so another try will not help.
  bool refused() const { return refused_; }

 private:
  bool refused_;
};

/// One connection, used by one thread, which must block SIGPIPE. Its calls throw ConnectionLost.
class Connection {
 public:
  /// Starts to connect. Only looking up the host's name waits.
  explicit Connection(const Broker& broker);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The broker has accepted us.
  bool ready() const { return answer_ == 0; }
  /// Returns the message's id.
  int publish(const std::string& payload);
  /// The ids of the messages that have arrived since the last call, as far as their QoS tells.
  std::vector<int> takeDelivered();
  /// Reads and writes, after waiting a short while for the network or for `wakeFd`.
  void serve(int wakeFd);

 private:
  struct Destroy {
    void operator()(mosquitto* client) const;
  };

  void secure();
  void check(int result) const;

  const Broker& broker_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  int answer_ = -1;  ///< CONNACK's code.
  std::string tlsFault_;
  std::vector<int> delivered_;
  std::unique_ptr<mosquitto, Destroy> client_;
};

}  // namespace spot::plugin::mqtt
