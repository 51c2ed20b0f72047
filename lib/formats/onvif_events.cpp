// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/onvif_events.h"

#include <algorithm>

#include "formats/onvif_terms.h"
#include "formats/text.h"

namespace spot::formats {
namespace {

constexpr char kCounter[] = "tns1:RuleEngine/CountAggregation/Counter";
constexpr char kOccupancy[] = "tns1:RuleEngine/CountAggregation/OccupancyCounter";
constexpr char kInside[] = "tns1:RuleEngine/FieldDetector/ObjectsInside";

/// Two lists in one order, whose entries are parted by blanks.
Notification::Items itemsAbout(const std::vector<zones::Occupant>& occupants) {
  std::string ids;
  std::string types;
  for (const zones::Occupant& occupant : occupants) {
    std::string type = onvifClassOf(occupant.object.label).type;
    std::ranges::replace(type, ' ', '_');
    const char* separator = ids.empty() ? "" : " ";
    appendInteger(ids += separator, std::uint32_t(occupant.object.id));
    (types += separator) += type;
  }
  return {{"ObjectId", ids}, {"ClassTypes", types}};
}

Notification crossingOf(const zones::Event& event) {
  Notification crossing{"tns1:RuleEngine/LineDetector/Crossed", event.name,
                        itemsAbout({{event.object}})};
  crossing.data.emplace_back("spot:Direction", zones::kDirectionNames.at(size_t(event.direction)));
  return crossing;
}

/// No rule of the specification tells how long a visit lasted.
Notification visitOf(const zones::Event& event) {
  Notification visit{"spot:Zone/Left", event.name, itemsAbout({{event.object}})};
  std::string dwell = "PT";
  appendSeconds(dwell, event.dwell);
  visit.data.emplace_back("spot:Dwell", dwell + 'S');
  return visit;
}

}  // namespace

Notification recognitionOf(const Object& face) {
  // The likelihood is mandatory, and a name has no degrees: in doubt there is none.
  return {.topic = "tns1:RuleEngine/Recognition/Face",
          .rule = "spotter",
          .data = {{"Likelihood", "1"}, {"EnrollmentID", face.name}},
          .objectElement = face.id};
}

ZoneNotifications::States ZoneNotifications::statesOf(const zones::Report& report) {
  States states;
  for (const zones::Rule& rule : report.rules) {
    const zones::Tally total = rule.total();
    // A counter has one direction. No rule's own name has a colon.
    states[{kCounter, rule.name + ":in"}] = {{"Count", std::to_string(total.in)}};
    states[{kCounter, rule.name + ":out"}] = {{"Count", std::to_string(total.out)}};
    if (rule.isLine())
      continue;
    states[{kOccupancy, rule.name}] = {{"Count", std::to_string(total.count())}};
    Notification::Items& inside = states[{kInside, rule.name}] = itemsAbout(rule.occupants);
    inside.emplace_back("IsInside", rule.occupants.empty() ? "false" : "true");
  }
  return states;
}

std::vector<Notification> ZoneNotifications::update(const zones::Report& report) {
  std::vector<Notification> notifications;
  for (const zones::Event& event : report.events) {
    if (event.type == zones::Event::Type::Cross)
      notifications.push_back(crossingOf(event));
    else if (event.type == zones::Event::Type::Leave)
      notifications.push_back(visitOf(event));
  }
  States before = std::exchange(states_, statesOf(report));
  for (const auto& [key, data] : states_) {
    const auto old = before.extract(key);
    if (!old || old.mapped() != data)
      notifications.push_back({key.first, key.second, data, old ? "Changed" : "Initialized"});
  }
  for (const auto& [key, data] : before)
    notifications.push_back({key.first, key.second, data, "Deleted"});
  return notifications;
}

}  // namespace spot::formats
