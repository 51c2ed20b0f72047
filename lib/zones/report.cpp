// SPDX-License-Identifier: LGPL-2.1-or-later
#include "zones/report.h"

#include <algorithm>

#include "base/words.h"

namespace spot::zones {
namespace {

/// Every frame carries the tallies, so labels past this many share one.
constexpr size_t kMostLabels = 100;
constexpr char kOtherLabels[] = "other";

}  // namespace

Tally& Rule::tallyOf(const std::string& label) {
  const auto found = std::ranges::find(tallies, label, &Tally::label);
  if (found != tallies.end())
    return *found;
  if (tallies.size() >= kMostLabels && label != kOtherLabels)
    return tallyOf(kOtherLabels);
  return tallies.emplace_back(Tally{label});
}

Tally Rule::total() const {
  Tally total;
  for (const Tally& tally : tallies) {
    total.in += tally.in;
    total.out += tally.out;
  }
  return total;
}

Event Event::leaving(const Rule& zone, const Occupant& occupant) {
  return {Type::Leave, zone.name, occupant.object, Direction::Out, occupant.dwell};
}

const Rule* findRule(std::span<const Rule> rules, std::string_view name) {
  const auto found =
      std::ranges::find_if(rules, [&](const Rule& rule) { return sameWord(rule.name, name); });
  return found == rules.end() ? nullptr : &*found;
}

void apply(const Event& event, Rule& rule) {
  Tally& tally = rule.tallyOf(event.object.label);
  ++(event.direction == Direction::In ? tally.in : tally.out);
  if (event.type == Event::Type::Enter)
    rule.occupants.push_back({event.object});
  else if (event.type == Event::Type::Leave)
    std::erase_if(rule.occupants,
                  [&](const Occupant& occupant) { return occupant.object.id == event.object.id; });
}

void vacate(Rule& rule, std::vector<Event>& events) {
  while (!rule.occupants.empty())
    apply(events.emplace_back(Event::leaving(rule, rule.occupants.front())), rule);
}

void forEachObject(Report& report, const std::function<void(Object&)>& visit) {
  for (Rule& rule : report.rules) {
    for (Occupant& occupant : rule.occupants)
      visit(occupant.object);
  }
  for (Event& event : report.events)
    visit(event.object);
}

void moveReport(Report& report, Size size, const std::function<BoxF(const BoxF&)>& move) {
  report.size = size;
  for (Rule& rule : report.rules) {
    for (PointF& point : rule.points)
      point = move({point.x, point.y, 0, 0}).center();
  }
  forEachObject(report, [&](Object& object) { object.box = move(object.box); });
}

}  // namespace spot::zones
