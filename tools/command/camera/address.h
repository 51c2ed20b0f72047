// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace spot::command::camera {

/// Where a camera or a broker is.
struct Address {
  std::string uri;  ///< Without the login. It may still hold a secret, so it is never shown.
  std::string scheme;
  std::string host;
  int port = -1;
  std::string username;
  std::string password;
  /// What may be shown: a file's name, or a URL up to its port.
  std::string shown;
  std::string shortName;  ///< The host, or the file's stem.

  bool isRtsp() const { return scheme.starts_with("rtsp"); }
  bool isHttp() const { return scheme.starts_with("http"); }
  bool isFile() const { return scheme == "file"; }
  bool isDevice() const { return scheme == "v4l2"; }
};

/// These throw Error, which never quotes the text.
Address parseSource(const std::string& text);
Address parseBroker(const std::string& text);

}  // namespace spot::command::camera
