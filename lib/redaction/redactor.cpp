// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/redactor.h"

#include <algorithm>
#include <numeric>

#include "base/box_text.h"

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;

/// Two boxes that overlap this much lie within each other's default margin, or nearly.
constexpr double kSamePlace = 0.4;
/// How fast an unseen object may stray from its course, in its own sizes a second.
constexpr float kStray = 1.0F;
constexpr Duration kVelocitySpan = 200ms;

}  // namespace

void Redactor::Held::sort() {
  order.resize(scene->objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t index) { return !wellFormed(scene->objects[index].box); });
  std::ranges::sort(order, {}, [&](size_t index) {
    return std::pair(scene->objects[index].id, scene->objects[index].box.x);
  });
}

const Object* Redactor::Held::find(const Object& object) const {
  const auto keyOf = [&](size_t index) {
    return std::pair(scene->objects[index].id, scene->objects[index].box.x);
  };
  const auto last = std::pair(object.id, object.box.right());
  auto index = std::ranges::lower_bound(
      order, std::pair(object.id, object.box.x - object.box.width), {}, keyOf);
  for (; index != order.end() && keyOf(*index) <= last; ++index) {
    const Object& other = scene->objects[*index];
    if (iou(other.box, object.box) >= kSamePlace && other.label == object.label)
      return &other;
  }
  return nullptr;
}

void Redactor::push(Duration elapsed, std::optional<Scene> scene) {
  now_ += elapsed;
  Held& frame = frames_.emplace_back(Held{now_, std::move(scene), {}, {}});
  if (!frame.scene)
    return;
  if (frame.scene->searchLag)
    searchedUpTo_ = std::max(searchedUpTo_, now_ - *frame.scene->searchLag);
  noteArrivals(0);
}

void Redactor::noteArrivals(size_t firstIndex) {
  Held& newest = frames_.back();
  newest.sort();
  const auto previous = std::next(frames_.rbegin());
  for (const size_t index : newest.order) {
    if (index < firstIndex)
      continue;
    const Object& object = newest.scene->objects[index];
    const auto known = std::find_if(previous, frames_.rend(),
                                    [&](const Held& frame) { return frame.find(object); });
    if (known != previous)
      newest.arrivals.push_back({index, known == frames_.rend() ? Duration::min() : known->time});
  }
}

bool Redactor::oldestSearched() const {
  return frames_.front().scene && frames_.front().time <= searchedUpTo_;
}

bool Redactor::searchUnderWay() const {
  return frames_.back().scene && frames_.back().scene->searchLag && searchedUpTo_ < now_;
}

void Redactor::completeSearch(const std::vector<Object>& found) {
  std::vector<Object>& objects = frames_.back().scene->objects;
  const auto known = std::ptrdiff_t(objects.size());
  for (const Object& object : found) {
    // One that is known keeps its id, by which it may be spared.
    const auto same = [&](const Object& other) { return iou(other.box, object.box) >= kSamePlace; };
    if (object.parent < 0 && std::none_of(objects.begin(), objects.begin() + known, same))
      objects.push_back(object);
  }
  searchedUpTo_ = now_;
  noteArrivals(known);
}

Redactor::Course Redactor::courseOf(const Object& object, size_t frame) const {
  Course course{{}, object.state == ObjectState::Confirmed};
  const Object* moved = &object;
  for (size_t next = frame + 1; next < frames_.size() && (moved = frames_[next].find(*moved));
       ++next) {
    course.confirmed |= moved->state == ObjectState::Confirmed;
    if (frames_[next - 1].time - frames_[frame].time < kVelocitySpan) {
      const auto seconds = float(inSeconds(frames_[next].time - frames_[frame].time));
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
      const auto [velocity, confirmed] = courseOf(object, later);
      // What stays in doubt is mostly not there, so it reaches back only to the last search.
      const bool seenBefore = arrival.lastKnown != Duration::min();
      if (!confirmed && !seenBefore &&
          frame.time - oldest.time > frame.scene->searchLag.value_or(Duration::max()))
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
  searchedUpTo_ = Duration::min();
}

}  // namespace spot::redaction
