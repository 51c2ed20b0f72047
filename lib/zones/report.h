// SPDX-License-Identifier: LGPL-2.1-or-later
// What is known about the zones and lines of one frame. The zones meta carries it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/duration.h"
#include "scene/scene.h"

namespace spot::zones {

/// Seen from a line's first point towards its second, `In` is from left to right.
enum class Direction { In, Out };
inline constexpr std::array kDirectionNames = {"in", "out"};

/// How many have entered and left a zone, or crossed a line each way.
struct Tally {
  std::string label;  ///< Empty in a sum over all labels.
  std::uint64_t in = 0;
  std::uint64_t out = 0;

  /// How many are in a zone.
  std::uint64_t count() const { return in - out; }
  bool operator==(const Tally&) const = default;
};

struct Occupant {
  Object object;     ///< As it was last seen.
  Duration dwell{};  ///< From its entry until then.

  bool operator==(const Occupant&) const = default;
};

/// A zone or a line.
struct Rule {
  std::string name;
  std::vector<PointF> points;  ///< A line has two.
  std::vector<Tally> tallies{};
  std::vector<Occupant> occupants{};  ///< In the order of their entry.

  bool isLine() const { return points.size() == 2; }
  const char* kind() const { return isLine() ? "line" : "zone"; }
  Tally total() const;
  /// Adds one for a new label.
  Tally& tallyOf(const std::string& label);
  bool operator==(const Rule&) const = default;
};

struct Event {
  enum class Type { Enter, Leave, Cross };

  Type type = Type::Enter;
  std::string name;  ///< The rule's.
  Object object;     ///< As it was last seen.
  Direction direction = Direction::In;
  Duration dwell{};  ///< Of one who leaves.

  static Event leaving(const Rule& zone, const Occupant& occupant);
  bool operator==(const Event&) const = default;
};
inline constexpr std::array kEventNames = {"enter", "leave", "cross"};

struct Report {
  Size size;                ///< Of the frame that all coordinates refer to.
  std::vector<Rule> rules;  ///< After the events.
  std::vector<Event> events;

  bool operator==(const Report&) const = default;
};

/// Null if none has that name.
const Rule* findRule(std::span<const Rule> rules, std::string_view name);

/// Enters `event` in its rule's tallies and occupants.
void apply(const Event& event, Rule& rule);

/// Has everybody leave `rule`, and appends that to `events`.
void vacate(Rule& rule, std::vector<Event>& events);

/// Visits the object of each occupant and event.
void forEachObject(Report& report, const std::function<void(Object&)>& visit);

/// As moveScene() does for a scene.
void moveReport(Report& report, Size size, const std::function<BoxF(const BoxF&)>& move);

}  // namespace spot::zones
