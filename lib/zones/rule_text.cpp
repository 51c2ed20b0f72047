// SPDX-License-Identifier: LGPL-2.1-or-later
#include "zones/rule_text.h"

#include <algorithm>

#include "base/box_text.h"
#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"
#include "zones/polygon.h"

namespace spot::zones {
namespace {

struct Syntax {
  const char* property;
  const char* advice;

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(Error::Kind::Setting, std::string(property) + ": " + cause + ". " + advice);
  }
  [[noreturn]] void refuse(const Rule& rule, const std::string& cause) const {
    refuse('"' + rule.name + "\" " + cause);
  }
};

constexpr Syntax kZones{
    "zones",
    "Write a name, a colon and the corners in their order around the zone, in the frame's pixels, "
    "with a semicolon between zones, as in \"door:40,30,160,30,160,200;till:...\"."};
constexpr Syntax kLines{
    "lines",
    "Write a name, a colon and the two ends, in the frame's pixels, with a semicolon between "
    "lines, as in \"gate:40,300,600,300;exit:...\"."};

std::string_view unwrapped(std::string_view text) { return trimmed(text, " \t\"'"); }

Rule parseRule(std::string_view text, const Syntax& syntax) {
  const size_t colon = text.find(':');
  Rule rule{std::string(unwrapped(text.substr(0, colon))), {}};
  if (colon == text.npos || rule.name.empty())
    syntax.refuse(quoted(text) + " has no name");
  if (rule.name.size() > kLongestName)
    syntax.refuse("the name " + quoted(rule.name) + " is longer than " +
                  std::to_string(kLongestName) + " bytes");

  std::vector<float> numbers;
  text.remove_prefix(colon + 1);
  for (const std::string_view word : split(text, ", \t()[]")) {
    const std::optional<float> number = parseCoordinate(word);
    if (!number)
      syntax.refuse("in \"" + rule.name + "\", " + quoted(word) + kNotACoordinate);
    if (numbers.size() == 2 * kMostPoints)
      syntax.refuse(rule, "has more than " + std::to_string(kMostPoints) + " points");
    numbers.push_back(*number);
  }
  if (numbers.size() % 2 != 0)
    syntax.refuse(rule, "has " + std::to_string(numbers.size()) + " numbers, so an x has no y");
  for (size_t i = 0; i < numbers.size(); i += 2)
    rule.points.push_back({numbers[i], numbers[i + 1]});
  return rule;
}

void checkZone(const Rule& zone) {
  if (zone.points.size() < 3)
    kZones.refuse(zone, "has " + std::to_string(zone.points.size()) + " corners, not 3 or more");
  if (isFlat(zone.points))
    kZones.refuse(zone, "has no area");
  if (crossesItself(zone.points))
    kZones.refuse(zone, "has sides that cross");
}

void checkLine(const Rule& line) {
  if (!line.isLine())
    kLines.refuse(line, "has " + std::to_string(line.points.size()) + " points, not 2");
  if (line.points[0] == line.points[1])
    kLines.refuse(line, "has no length");
}

void appendRules(std::string_view text, const Syntax& syntax, void (*check)(const Rule&),
                 std::vector<Rule>& rules) {
  for (const std::string_view piece : split(withoutByteOrderMark(text), ";\r\n")) {
    if (unwrapped(piece).empty())
      continue;
    Rule rule = parseRule(unwrapped(piece), syntax);
    check(rule);
    if (findRule(rules, rule.name))
      syntax.refuse(rule, "is the name of another zone or line");
    if (rules.size() == kMostRules)
      syntax.refuse("there are more than " + std::to_string(kMostRules) + " zones and lines");
    rules.push_back(std::move(rule));
  }
}

}  // namespace

std::vector<Rule> parseRules(std::string_view zones, std::string_view lines) {
  std::vector<Rule> rules;
  appendRules(zones, kZones, checkZone, rules);
  appendRules(lines, kLines, checkLine, rules);
  return rules;
}

void checkWithin(std::span<const Rule> rules, Size frame) {
  for (const Rule& rule : rules) {
    const Syntax& syntax = rule.isLine() ? kLines : kZones;
    if (!touches(rule.points, BoxF::of(frame)))
      syntax.refuse(rule, "is outside the " + std::to_string(frame.width) + "x" +
                              std::to_string(frame.height) + " frame");
    // Other programs take shares of the frame's sides.
    if (std::ranges::all_of(rule.points, [](PointF p) { return p.x <= 1 && p.y <= 1; }))
      syntax.refuse(rule, "lies within one pixel");
  }
}

}  // namespace spot::zones
