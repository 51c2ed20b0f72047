// SPDX-License-Identifier: LGPL-2.1-or-later
// What happens, as the notifications of the rules in the ONVIF Analytics Service Specification.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "zones/report.h"

namespace spot::formats {

struct Notification {
  using Items = std::vector<std::pair<std::string, std::string>>;

  std::string topic;
  std::string rule;
  Items data;
  /// "Initialized", "Changed" or "Deleted", if it tells of a state and not of a moment.
  const char* operation = nullptr;
  TrackId objectElement = TrackId::None;  ///< For the rules that give the object as an element.
};

/// `face` has just got its name.
Notification recognitionOf(const Object& face);

/// Turns a stream of reports into the crossings, and the states that have changed.
class ZoneNotifications {
 public:
  std::vector<Notification> update(const zones::Report& report);

 private:
  /// By topic and rule.
  using States = std::map<std::pair<std::string, std::string>, Notification::Items>;

  static States statesOf(const zones::Report& report);

  States states_;
};

}  // namespace spot::formats
