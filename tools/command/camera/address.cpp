// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/address.h"

#include <gst/gst.h>

#include <filesystem>

#include "base/error.h"
#include "command/console.h"

namespace spot::command::camera {
namespace {

constexpr std::string_view kAfterScheme = "://";

/// A % that starts no escape is meant as it stands.
std::string unescaped(const std::string& text) {
  g_autofree char* plain = g_uri_unescape_string(text.c_str(), nullptr);
  return plain ? plain : text;
}

/// The login is cut out by hand, since people leave the @, # and ? of a password unescaped.
Address parseUrl(std::string url, const std::string& setting) {
  Address address;
  const size_t start = url.find(kAfterScheme) + kAfterScheme.size();
  if (const size_t at = url.rfind('@'); at != url.npos && at >= start) {
    const std::string login = url.substr(start, at - start);
    if (login.find('/') != login.npos) {
      throw Error(Error::Kind::Setting,
                  setting + ": write a / in the password as %2F, and an @ in the path as %40.");
    }
    const size_t colon = login.find(':');
    address.username = unescaped(login.substr(0, colon));
    address.password = colon == login.npos ? "" : unescaped(login.substr(colon + 1));
    url.erase(start, login.size() + 1);
  }
  g_autoptr(GUri) parts = g_uri_parse(url.c_str(), G_URI_FLAGS_PARSE_RELAXED, nullptr);
  if (!parts || !g_uri_get_host(parts) || !*g_uri_get_host(parts))
    throw Error(Error::Kind::Setting, setting + ": the URL has no valid host and port.");
  address.scheme = g_uri_get_scheme(parts);
  address.uri = address.scheme + url.substr(address.scheme.size());
  address.shortName = address.host = g_uri_get_host(parts);
  address.port = g_uri_get_port(parts);
  address.shown = url.substr(0, url.find_first_of("/?#", start));
  return address;
}

Address localSource(const std::filesystem::path& path) {
  Address address;
  address.shown = shown(path);
  address.shortName = path.stem();
  std::error_code ignored;
  // A device may be plugged in later.
  if (path.string().starts_with("/dev/v") || is_character_file(path, ignored)) {
    address.scheme = "v4l2";
    address.uri = "v4l2://" + absolute(path).string();
  } else if (is_regular_file(path, ignored)) {
    g_autofree char* uri = gst_filename_to_uri(path.c_str(), nullptr);
    address.scheme = "file";
    address.uri = uri;
  } else {
    throw Error(Error::Kind::NotFound,
                "The source is not a file, a device or a URL. Check its path, or begin it with "
                "rtsp:// or http://.");
  }
  return address;
}

}  // namespace

Address parseSource(const std::string& text) {
  if (text.find(kAfterScheme) == text.npos)
    return localSource(text);
  if (text.starts_with("file://") || text.starts_with("v4l2://"))
    return localSource(unescaped(text.substr(text.find(kAfterScheme) + kAfterScheme.size())));
  Address address = parseUrl(text, "source");
  if (!address.isRtsp() && !address.isHttp())
    throw Error(Error::Kind::Setting, "source: give an RTSP or HTTP URL, a device or a file.");
  return address;
}

Address parseBroker(const std::string& text) {
  Address address =
      parseUrl(text.find(kAfterScheme) == text.npos ? "mqtt://" + text : text, "mqtt");
  if (address.scheme != "mqtt" && address.scheme != "mqtts")
    throw Error(Error::Kind::Setting, "mqtt: begin the URL with mqtt://, or mqtts:// for TLS.");
  return address;
}

}  // namespace spot::command::camera
