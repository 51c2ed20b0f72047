// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/redactor.h"

#include <algorithm>
#include <numeric>

#include "scene/placement.h"

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;

/// Two boxes that overlap this much lie within each other's default margin, or nearly.
constexpr double kSamePlace = 0.4;
/// How fast an unseen object may stray from its course, in its own sizes a second.
constexpr float kStray = 1.0F;
constexpr Duration kVelocitySpan = 200ms;
/// Sizes that differ by less were rounded differently.
constexpr float kSameSize = 1.1F;

}  // namespace

void Redactor::Held::sort() {
  order.resize(scene->objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) {
    return std::pair(scene->objects[index].id, scene->objects[index].box.x);
  });
}

bool Redactor::Held::has(const Object& object) const {
  const auto keyOf = [&](size_t index) {
    return std::pair(scene->objects[index].id, scene->objects[index].box.x);
  };
  const auto last = std::pair(object.id, object.box.right());
  auto index = std::ranges::lower_bound(
      order, std::pair(object.id, object.box.x - object.box.width), {}, keyOf);
  for (; index != order.end() && keyOf(*index) <= last; ++index) {
    const Object& other = scene->objects[*index];
    if (iou(other.box, object.box) >= kSamePlace && other.label == object.label)
      return true;
  }
  return false;
}

const Object* Redactor::Held::find(TrackId id, TrackId link) const {
  if (id == TrackId::None) {
    const auto linked = std::ranges::find(links, link);
    return link == TrackId::None || linked == links.end() ? nullptr
                                                          : &scene->objects[linked - links.begin()];
  }
  const auto idOf = [&](size_t index) { return scene->objects[index].id; };
  const auto index = std::ranges::lower_bound(order, id, {}, idOf);
  return index != order.end() && idOf(*index) == id ? &scene->objects[*index] : nullptr;
}

void Redactor::push(Duration elapsed, std::optional<Scene> scene) {
  now_ += elapsed;
  Held& frame = frames_.emplace_back(Held{now_, std::move(scene)});
  if (!frame.scene)
    return;
  clipScene(*frame.scene);
  link(frame, elapsed);
  noteArrivals(frames_.size() - 1, 0);
}

void Redactor::link(Held& frame, Duration elapsed) {
  const std::vector<Object>& objects = frame.scene->objects;
  Scene untracked;
  untracked.size = frame.scene->size;
  untracked.coverage = frame.scene->coverage;
  for (const Object& object : objects) {
    if (object.id == TrackId::None)
      untracked.objects.emplace_back(object).parent = -1;
  }
  const std::vector<TrackId> links = linker_.link(elapsed, std::move(untracked));
  auto next = links.begin();
  for (const Object& object : objects)
    frame.links.push_back(object.id == TrackId::None ? *next++ : TrackId::None);
}

void Redactor::noteArrivals(size_t frame, size_t firstIndex) {
  Held& held = frames_[frame];
  held.sort();
  const auto previous = std::make_reverse_iterator(frames_.begin() + std::ptrdiff_t(frame));
  for (const size_t index : held.order) {
    if (index < firstIndex)
      continue;
    const auto known = std::find_if(previous, frames_.rend(), [&](const Held& earlier) {
      return earlier.has(held.scene->objects[index]);
    });
    if (known != previous)
      held.arrivals.push_back({index, known == frames_.rend() ? Duration::min() : known->time});
  }
}

std::optional<Shortfall> Redactor::oldestShortfall(const Selection& selection) const {
  std::vector<std::string> labels = selection.labels();
  // A foreign detector is known of only once it has found something.
  for (auto frame = frames_.begin(); labels.empty() && frame != frames_.end() && frame->scene;
       ++frame) {
    std::ranges::transform(frame->scene->coverage.labels, std::back_inserter(labels),
                           &LabelCoverage::label);
  }
  if (labels.empty())
    return Shortfall{};
  for (const std::string& label : labels) {
    if (std::optional<Shortfall> shortfall = shortfallOf(label))
      return shortfall;
  }
  return std::nullopt;
}

std::optional<Shortfall> Redactor::shortfallOf(const std::string& label) const {
  Shortfall shortfall{Shortfall::Cause::NoDetector, label};
  for (size_t i = 0; i < frames_.size() && frames_[i].scene; ++i) {
    const Held& frame = frames_[i];
    const LabelCoverage* searched = frame.scene->coverage.find(label);
    if (!searched)
      continue;
    if (!searched->lag) {
      if (shortfall.cause == Shortfall::Cause::NoDetector)
        shortfall.cause = Shortfall::Cause::Skipped;
      break;
    }
    if (frame.time - *searched->lag >= frames_.front().time || frame.completed.find(label))
      return std::nullopt;
    shortfall = {Shortfall::Cause::Unfinished, label, i,
                 std::max(searched->period, *searched->lag)};
  }
  return shortfall;
}

void Redactor::completeSearch(size_t frame, const Scene& found) {
  Held& held = frames_[frame];
  std::vector<Object>& objects = held.scene->objects;
  const auto known = std::ptrdiff_t(objects.size());
  std::vector<int> places;
  for (Object object : found.objects) {
    // One that is known keeps its id, by which it and its parts may be spared.
    const auto same =
        std::find_if(objects.begin(), objects.begin() + known, [&](const Object& other) {
          return iou(other.box, object.box) >= kSamePlace && other.label == object.label;
        });
    const bool isNew = same == objects.begin() + known;
    object.parent = size_t(object.parent) < places.size() ? places[object.parent] : -1;
    places.push_back(int((isNew ? objects.end() : same) - objects.begin()));
    if (isNew)
      objects.push_back(std::move(object));
  }
  held.links.resize(objects.size());
  noteArrivals(frame, known);

  for (const LabelCoverage& searched : found.coverage.labels) {
    const LabelCoverage* wanted = held.scene->coverage.find(searched.label);
    if (wanted && searched.lag == 0s && searched.minSize <= kSameSize * wanted->minSize)
      held.completed.merge(searched);
  }
}

Redactor::Course Redactor::courseOf(size_t frame, size_t index) const {
  const Held& first = frames_[frame];
  const Object& object = first.scene->objects[index];
  Course course{{}, object.state == ObjectState::Confirmed};
  for (size_t next = frame + 1; next < frames_.size(); ++next) {
    const Object* moved = frames_[next].find(object.id, first.links[index]);
    if (!moved)
      continue;
    course.confirmed |= moved->state == ObjectState::Confirmed;
    if (frames_[next - 1].time - first.time < kVelocitySpan) {
      const auto seconds = float(inSeconds(frames_[next].time - first.time));
      course.velocity = {(moved->box.center().x - object.box.center().x) / seconds,
                         (moved->box.center().y - object.box.center().y) / seconds};
    }
  }
  return course;
}

std::vector<Region> Redactor::oldestRegions(const Selection& selection, float margin) const {
  std::vector<Region> regions;
  const auto grown = [](const BoxF& box, float share) {
    return box.grown(share * box.width, share * box.height);
  };
  const Held& oldest = frames_.front();
  for (const size_t index : oldest.order) {
    const Object& object = oldest.scene->objects[index];
    if (selection.contains(*oldest.scene, object))
      regions.push_back({grown(object.box, margin), object.box});
  }

  for (size_t later = 1; later < frames_.size(); ++later) {
    const Held& frame = frames_[later];
    const auto seconds = float(inSeconds(frame.time - oldest.time));
    for (const Arrival& arrival : frame.arrivals) {
      const Object& object = frame.scene->objects[arrival.index];
      if (arrival.lastKnown >= oldest.time || !selection.contains(*frame.scene, object))
        continue;
      const auto [velocity, confirmed] = courseOf(later, arrival.index);
      // What stays in doubt is mostly not there, so it reaches back only to the last search.
      const bool seenBefore = arrival.lastKnown != Duration::min();
      const LabelCoverage* searched = frame.scene->coverage.find(object.label);
      if (!confirmed && !seenBefore && searched && searched->lag &&
          frame.time - oldest.time > searched->lag)
        continue;
      const BoxF found = grown(object.box, margin + kStray * seconds);
      const BoxF earlier{found.x - velocity.x * seconds, found.y - velocity.y * seconds,
                         found.width, found.height};
      regions.push_back({hull(found, earlier), object.box});
    }
  }
  return regions;
}

void Redactor::clear() {
  frames_.clear();
  linker_ = {};
}

}  // namespace spot::redaction
