// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/topics.h"

#include <glib.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "mqtt/publisher.h"

namespace spot::command::camera {
namespace {

using Json = nlohmann::ordered_json;

/// For when the broker could not send the will, because it died too.
constexpr auto kExpiry = 3 * plugin::mqtt::Publisher::kRepeatPeriod;

/// A name as one level of a topic.
std::string level(const std::string& name) {
  g_autofree char* escaped = g_uri_escape_string(name.c_str(), nullptr, FALSE);
  return escaped;
}

}  // namespace

/// One topic, and one of Home Assistant's entities.
struct Topics::Entity {
  std::string path;  ///< Under the camera's topic.
  std::string name;
  std::string value;
  Json kind;  ///< The keys of its discovery that differ between kinds of entity.

  static Entity flag(std::string path, std::string name, const char* deviceClass, bool on) {
    return {std::move(path),
            std::move(name),
            on ? "ON" : "OFF",
            {{"platform", "binary_sensor"}, {"device_class", deviceClass}}};
  }

  static Entity number(std::string path, std::string name, const char* stateClass,
                       std::uint64_t value) {
    return {std::move(path),
            std::move(name),
            std::to_string(value),
            {{"platform", "sensor"}, {"state_class", stateClass}}};
  }
};

Topics::Topics(std::string name, MqttSettings settings)
    : name_(std::move(name)), settings_(std::move(settings)) {}

std::string Topics::id() const {
  std::string id = settings_.topic;
  std::ranges::replace_if(
      id, [](char c) { return !g_ascii_isalnum(c) && c != '-'; }, '_');
  return id;
}

std::string Topics::discoveryTopic() const {
  return settings_.discoveryPrefix + "/device/" + id() + "/config";
}

Message Topics::event(const std::string& line) const { return {settings_.topic + "/events", line}; }

Message Topics::availability(bool online) const {
  return {settings_.topic + "/availability", online ? "online" : "offline", true};
}

std::vector<Message> Topics::state(const Status& status, std::uint64_t droppedEvents) const {
  const std::vector<Entity> entities = entitiesOf(status, droppedEvents);
  std::vector<Message> messages;
  if (!settings_.discoveryPrefix.empty() && !status.counts.empty())
    messages.push_back(discovery(entities));
  for (const Entity& entity : entities) {
    if (status.online && !entity.value.empty())
      messages.push_back({settings_.topic + '/' + entity.path, entity.value});
  }
  messages.push_back(availability(status.online));
  return messages;
}

std::vector<Topics::Entity> Topics::entitiesOf(const Status& status,
                                               std::uint64_t droppedEvents) const {
  std::vector<Entity> all{Entity::flag("motion", "Motion", "motion", status.motion)};
  const auto addPresence = [&](const std::string& path, const std::string& name,
                               std::uint64_t count) {
    all.push_back(Entity::number(path + "/count", name + " count", "measurement", count));
    all.push_back(Entity::flag(path + "/occupancy", name + " occupancy", "occupancy", count > 0));
  };
  const auto addTotals = [&](const std::string& path, const std::string& name,
                             const zones::Tally& tally) {
    all.push_back(Entity::number(path + "/in", name + " in", "total_increasing", tally.in));
    all.push_back(Entity::number(path + "/out", name + " out", "total_increasing", tally.out));
  };

  for (const auto& [label, count] : status.counts)
    addPresence("picture/" + level(label), label, count);
  for (const zones::Rule& rule : status.rules) {
    const std::string path = (rule.isLine() ? "lines/" : "zones/") + level(rule.name);
    if (rule.isLine())
      addTotals(path, rule.name, rule.total());
    for (const zones::Tally& tally : rule.tallies) {
      const std::string labelled = path + '/' + level(tally.label);
      if (!rule.isLine())
        addPresence(labelled, rule.name + ' ' + tally.label, tally.count());
      else if (rule.tallies.size() > 1)
        addTotals(labelled, rule.name + ' ' + tally.label, tally);
    }
  }
  all.push_back(Entity::number("dropped", "Events dropped", "total_increasing", droppedEvents));
  all.back().kind["entity_category"] = "diagnostic";
  if (settings_.snapshotPeriod)
    all.push_back({"snapshot",
                   "Snapshot",
                   status.snapshot,
                   {{"platform", "image"}, {"content_type", "image/jpeg"}}});
  return all;
}

/// One message for the whole device, so that a zone that is removed leaves none behind. No name
/// goes into a template.
Message Topics::discovery(const std::vector<Entity>& entities) const {
  Json components = Json::object();
  for (const Entity& entity : entities) {
    const std::string topic = settings_.topic + '/' + entity.path;
    Json& component = components[entity.path] = entity.kind;
    component["name"] = entity.name;
    component["unique_id"] = topic;
    if (component["platform"] == "image")
      component["image_topic"] = topic;
    else
      component.update({{"state_topic", topic}, {"expire_after", kExpiry.count()}});
  }
  const Json device{{"device",
                     {{"identifiers", Json::array({id()})},
                      {"name", name_},
                      {"model", "spotter camera"},
                      {"sw_version", VERSION}}},
                    {"origin", {{"name", "gst-spotter"}, {"sw_version", VERSION}}},
                    {"availability_topic", availability(true).topic},
                    {"components", components}};
  return {discoveryTopic(), device.dump(-1, ' ', false, Json::error_handler_t::replace), true};
}

}  // namespace spot::command::camera
