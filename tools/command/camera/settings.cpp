// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/settings.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/password_file.h"
#include "command/camera/key_file.h"

namespace spot::command::camera {
namespace {

constexpr double kDay = 86'400;

void require(bool met, const std::string& text) {
  if (!met)
    throw Error(Error::Kind::Setting, text);
}

bool isAssignment(const std::string& word) {
  std::error_code ignored;
  return g_regex_match_simple("^[a-z:_-]+=", word.c_str(), G_REGEX_RAW, {}) &&
         !std::filesystem::exists(word, ignored);
}

Keys keysOf(const Arguments& arguments) {
  Keys keys;
  if (const std::optional<std::string> path = arguments.value("config"))
    keys = readKeyFile(*path);
  for (const Option& option : options()) {
    if (const std::optional<std::string> value = arguments.value(option.name))
      keys[option.name] = *value;
  }
  bool hasSource = false;
  for (const std::string& word : arguments.rest) {
    if (isAssignment(word)) {
      keys[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    } else {
      require(!std::exchange(hasSource, true),
              "Give one SOURCE, and then only PROPERTY=VALUE. Put a value with spaces in quotes.");
      keys["source"] = word;
    }
  }
  return keys;
}

std::string take(Keys& keys, const std::string& key, const std::string& otherwise = {}) {
  const auto entry = keys.extract(key);
  return entry ? entry.mapped() : otherwise;
}

std::optional<double> takeNumber(Keys& keys, const std::string& key, double least, double most) {
  if (!keys.contains(key))
    return std::nullopt;
  const std::string text = take(keys, key);
  char* end = nullptr;
  const double number = g_ascii_strtod(text.c_str(), &end);
  g_autofree char* range = g_strdup_printf("%.10g to %.10g", least, most);
  require(!text.empty() && *end == '\0' && number >= least && number <= most,
          key + ": give a number from " + range + ".");
  return number;
}

Duration seconds(double count) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(count));
}

void takeLogin(Keys& keys, const std::string& prefix, Address& address) {
  address.username = take(keys, prefix + "username", address.username);
  address.password = take(keys, prefix + "password", address.password);
  if (const std::string key = prefix + "password-file"; keys.contains(key))
    address.password = plugin::readPassword(take(keys, key), key);
  require(address.password.empty() || !address.username.empty(),
          "A password needs a user. Set " + prefix + "username.");
}

/// Only what Home Assistant allows in a discovery topic.
std::string takeName(Keys& keys, const Address& source) {
  const auto foreign = [](char c) { return !g_ascii_isalnum(c) && c != '-' && c != '_'; };
  const std::filesystem::path keyFile = take(keys, "config");
  std::string name = keyFile.empty() ? source.shortName : keyFile.stem().string();
  std::ranges::replace_if(name, foreign, '-');
  name = take(keys, "name", name);
  require(!name.empty() && std::ranges::none_of(name, foreign),
          "name: use only the letters A to Z and a to z, digits, - and _.");
  return name;
}

MqttSettings takeMqtt(Keys& keys, const std::string& name) {
  Address address = parseBroker(take(keys, "mqtt"));
  takeLogin(keys, "mqtt-", address);
  MqttSettings mqtt;
  plugin::mqtt::Broker& broker = mqtt.broker;
  broker.host = address.host;
  broker.username = address.username;
  broker.password = address.password;
  broker.tls = address.scheme == "mqtts";
  broker.caFile = take(keys, "mqtt-ca-file");
  broker.certificateFile = take(keys, "mqtt-cert-file");
  broker.keyFile = take(keys, "mqtt-key-file");
  if (address.port > 0)
    broker.port = address.port;
  else if (broker.encrypted())
    broker.port = plugin::mqtt::Broker::kTlsPort;

  mqtt.topic = take(keys, "mqtt-prefix", "spotter") + '/' + name;
  mqtt.discoveryPrefix = take(keys, "mqtt-discovery", "homeassistant");
  if (const std::optional<double> period = takeNumber(keys, "snapshot", 1, kDay))
    mqtt.snapshotPeriod = seconds(*period);
  const std::string faces = take(keys, "snapshot-faces", "hidden");
  require(faces == "hidden" || faces == "clear", "snapshot-faces: give hidden or clear.");
  mqtt.snapshotShowsFaces = faces == "clear";
  return mqtt;
}

}  // namespace

Options options() {
  return {
      {"config", "FILE", "Read the source, options and properties from a key file"},
      {"name", "NAME", "What to call the camera (default: the key file's name, or the source's)"},
      {"find", "KINDS",
       "people (the default), faces, vehicles or motion; several as in people+vehicles"},
      {"zones", "NAME:X,Y,...;...", "Polygons to count in, in the frame's pixels"},
      {"lines", "NAME:X,Y,X,Y;...", "Lines to count the crossings of"},
      {"username", "USER", "Log in to the camera as this user"},
      {"password-file", "FILE", "A file that holds the camera's password"},
      {"timeout", "SECONDS", "A camera that sends no frame for this long is offline (default: 4)"},
      {"connections", "COUNT", "Stop after this many tries to connect (default: 0, never)"},
      {"events", "FILE", "Append events to this file, as JSON Lines"},
      {"frames", "FILE", "Append a line for every frame to this file"},
      {"mqtt", "BROKER", "Publish to HOST[:PORT], mqtt://HOST[:PORT] or mqtts://HOST[:PORT]"},
      {"mqtt-username", "USER", "Log in to the broker as this user"},
      {"mqtt-password-file", "FILE", "A file that holds the broker's password"},
      {"mqtt-ca-file", "FILE", "The authorities to trust, in PEM (default: the system's)"},
      {"mqtt-cert-file", "FILE", "This client's certificate, in PEM"},
      {"mqtt-key-file", "FILE", "This client's private key, in PEM"},
      {"mqtt-prefix", "TOPIC", "Publish under TOPIC/NAME (default: spotter)"},
      {"mqtt-discovery", "TOPIC",
       "Home Assistant's discovery prefix (default: homeassistant; empty for none)"},
      {"snapshot", "SECONDS", "Publish a picture this often"},
      {"snapshot-faces", "hidden|clear", "What the picture shows of faces (default: hidden)"},
  };
}

Settings readSettings(const Arguments& arguments) {
  Keys keys = keysOf(arguments);
  require(keys.contains("source"), "SOURCE is missing. Give it, or a key file that has source=.");
  Settings settings;
  settings.source = parseSource(take(keys, "source"));
  takeLogin(keys, "", settings.source);
  settings.name = takeName(keys, settings.source);
  settings.timeout = seconds(takeNumber(keys, "timeout", 0.5, kDay).value_or(4));
  settings.connections = int(std::ceil(takeNumber(keys, "connections", 0, 1e9).value_or(0)));
  settings.framesFile = take(keys, "frames");
  if (keys.contains("mqtt"))
    settings.mqtt = takeMqtt(keys, settings.name);
  const bool hasOutput = settings.mqtt || !settings.framesFile.empty();
  settings.eventsFile = take(keys, "events", hasOutput ? "" : "-");
  for (const auto& [key, value] : keys) {
    require(!key.starts_with("mqtt-") && !key.starts_with("snapshot"),
            settings.mqtt ? spot::quoted(key) + " is not an option."
                          : spot::quoted(key) + " needs a broker. Set mqtt.");
  }
  if (keys.contains("find"))
    std::ranges::replace(keys["find"], ',', '+');
  settings.properties = std::move(keys);
  return settings;
}

}  // namespace spot::command::camera
