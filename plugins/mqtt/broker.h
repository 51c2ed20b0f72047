// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <string>

namespace spot::plugin::mqtt {

struct Message {
  std::string topic;
  std::string payload;
  bool retain = false;

  bool operator==(const Message&) const = default;
};

/// Where a broker is, and how to log in to it.
struct Broker {
  static constexpr int kTlsPort = 8883;

  std::string host = "localhost";
  int port = 1883;
  int qos = 1;
  std::string clientId;
  std::string username;
  std::string password;
  bool tls = false;
  std::string caFile;  ///< The system's authorities if empty.
  std::string certificateFile;
  std::string keyFile;
  /// The broker publishes this when the connection ends, for whatever reason.
  std::optional<Message> will;

  std::string address() const { return host + ':' + std::to_string(port); }
  bool encrypted() const {
    return tls || port == kTlsPort || !caFile.empty() || !certificateFile.empty();
  }
};

}  // namespace spot::plugin::mqtt
