// SPDX-License-Identifier: LGPL-2.1-or-later
#include "zones/counter.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/words.h"
#include "scene/labels.h"
#include "zones/polygon.h"

namespace spot::zones {
namespace {

/// A box that the picture's edge cuts off stands in a zone drawn up to that edge, or nearly.
constexpr float kEdgeInset = 2;

/// The middle of the lower side of a box of the upright picture, in the frame.
PointF feetOf(const BoxF& upright, const Mapping& mapping) {
  const BoxF inner = BoxF::of(mapping.pictureSize()).grown(-kEdgeInset, -kEdgeInset);
  return mapping.toFrame(PointF{std::max(std::min(upright.center().x, inner.right()), inner.x),
                                std::max(std::min(upright.bottom(), inner.bottom()), inner.y)});
}

Occupant* occupantOf(Rule& zone, TrackId id) {
  const auto found = std::ranges::find(zone.occupants, id,
                                       [](const Occupant& occupant) { return occupant.object.id; });
  return found == zone.occupants.end() ? nullptr : &*found;
}

}  // namespace

void Counter::configure(std::vector<Rule> rules, CounterOptions options) {
  for (Rule& old : rules_) {
    const auto kept = std::ranges::find_if(rules, [&](const Rule& rule) {
      return rule.name == old.name && rule.isLine() == old.isLine();
    });
    if (kept == rules.end() || kept->points != old.points) {
      for (auto& [id, path] : paths_)
        path.passages.erase(old.name);
    }
    if (kept == rules.end()) {
      vacate(old, events_);
    } else {
      kept->tallies = std::move(old.tallies);
      kept->occupants = std::move(old.occupants);
    }
  }
  rules_ = std::move(rules);
  options_ = std::move(options);
  for (Rule& rule : rules_) {
    for (const std::string& label : options_.labels)
      rule.tallyOf(label);
  }
}

void Counter::update(const Scene* scene, const Mapping& mapping, Duration elapsed) {
  now_ += elapsed;
  std::set<TrackId> listed;
  if (scene) {
    if (scene->cut)
      interrupt();
    for (const Object& object : scene->objects) {
      // A lost track's box is a guess, which may run over a line that its target never reached.
      if (object.id != TrackId::None && listed.insert(object.id).second &&
          object.state != ObjectState::Lost && counts(object))
        follow(object, mapping, elapsed);
    }
  }
  for (auto entry = paths_.begin(); entry != paths_.end();) {
    Path& path = entry->second;
    const Duration unseen = now_ - path.seen;
    // A tracker lists a track for as long as it can come back; a file may leave out those frames.
    const bool mayReturn = !scene || path.object.origin == ObjectOrigin::Imported;
    const bool ended = !listed.contains(entry->first) && (unseen > options_.memory || !mayReturn);
    if (ended)
      end(path);
    else if (unseen > memoryOf(path))
      leaveZones(path);
    entry = ended ? paths_.erase(entry) : std::next(entry);
  }
}

void Counter::interrupt() {
  for (Rule& rule : rules_)
    vacate(rule, events_);
  paths_.clear();
}

void Counter::resetTotals() {
  for (Rule& rule : rules_) {
    for (Tally& tally : rule.tallies)
      tally = {tally.label, rule.isLine() ? 0 : tally.count(), 0};
  }
}

std::vector<Event> Counter::takeEvents() { return std::exchange(events_, {}); }

bool Counter::counts(const Object& object) const {
  if (options_.labels.empty())
    return object.parent < 0;
  return std::ranges::any_of(
      options_.labels, [&](const std::string& label) { return sameWord(label, object.label); });
}

void Counter::follow(const Object& object, const Mapping& mapping, Duration elapsed) {
  const BoxF upright = mapping.toPicture(object.box);
  const PointF feet = feetOf(upright, mapping);
  const auto [entry, isNew] = paths_.try_emplace(object.id);
  Path& path = entry->second;
  const PointF from = isNew ? feet : path.feet;
  const Duration sinceSeen = now_ - std::exchange(path.seen, now_);
  // It leaves under the label that it entered with.
  std::string label = path.confirmed ? std::move(path.object.label) : lowered(object.label);
  path.object = object;
  path.object.label = label.empty() ? kDefaultLabel : std::move(label);
  path.object.parent = -1;
  path.object.landmarks.reset();
  path.feet = feet;
  path.confirmed |= object.state == ObjectState::Confirmed;
  if (path.confirmed)
    path.inSight += elapsed;

  const float margin = options_.margin * upright.height;
  for (Rule& rule : rules_) {
    if (rule.isLine())
      updateLine(rule, path, from, margin);
    else if (path.confirmed)
      updateZone(rule, path, margin, sinceSeen);
  }
}

/// A track that is lost soon after it began was most often false, or a second one on its target.
Duration Counter::memoryOf(const Path& path) const {
  return std::clamp(path.inSight, options_.memory / 2, options_.memory);
}

/// The margin lies outside the zone, so that one of any size can be entered.
void Counter::updateZone(Rule& zone, const Path& path, float margin, Duration sinceSeen) {
  const bool inside = contains(zone.points, path.feet);
  Occupant* occupant = occupantOf(zone, path.object.id);
  if (!occupant) {
    if (inside)
      apply(events_.emplace_back(Event{Event::Type::Enter, zone.name, path.object}), zone);
    return;
  }
  *occupant = {path.object, occupant->dwell + sinceSeen};
  if (!inside && distanceToOutline(zone.points, path.feet) > margin)
    apply(events_.emplace_back(Event::leaving(zone, *occupant)), zone);
}

/// A track's path counts from its first frame, but is reported only once the track is confirmed.
void Counter::updateLine(Rule& line, Path& path, PointF from, float margin) {
  const Segment segment = edgeOf(line.points, 0);
  Passage& passage = path.passages[line.name];
  passage.crossings += segment.crossingBy({from, path.feet});
  if (std::abs(segment.offsetOf(path.feet)) <= margin)
    return;
  passage.clear = true;
  if (path.confirmed)
    countCrossing(line, path);
}

void Counter::countCrossing(Rule& line, Path& path) {
  const int crossings = std::exchange(path.passages[line.name].crossings, 0);
  const bool inwards = crossings > 0;
  // One that has come back round the line's end is on the side that it started from.
  if (crossings != 0 && inwards == (edgeOf(line.points, 0).offsetOf(path.feet) >= 0)) {
    apply(events_.emplace_back(Event{Event::Type::Cross, line.name, path.object,
                                     inwards ? Direction::In : Direction::Out}),
          line);
  }
}

void Counter::leaveZones(const Path& path) {
  for (Rule& zone : rules_) {
    if (const Occupant* occupant = occupantOf(zone, path.object.id))
      apply(events_.emplace_back(Event::leaving(zone, *occupant)), zone);
  }
}

/// One that walks up to a line and vanishes just past it, as through a door, has crossed it.
void Counter::end(Path& path) {
  for (Rule& line : rules_) {
    if (line.isLine() && path.confirmed && path.passages[line.name].clear)
      countCrossing(line, path);
  }
  leaveZones(path);
}

}  // namespace spot::zones
