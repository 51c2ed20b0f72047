// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/people.h"

#include <algorithm>

#include "identity/clustering.h"

namespace spot::two_pass {
namespace {

using identity::Embedding;

/// One who misses a face by less than this is not surely someone else.
constexpr float kNearMiss = 0.12F;

FrameNumber startOf(const FaceSegment* segment) { return segment->frames.first; }

bool together(const FaceSegment& a, const FaceSegment& b) {
  return std::max(a.frames.first, b.frames.first) <= std::min(a.frames.last, b.frames.last);
}

bool together(const Person& person, const FaceSegment& other) {
  return std::ranges::any_of(person.segments,
                             [&](const FaceSegment* own) { return together(*own, other); });
}

bool together(const Person& a, const Person& b) {
  return std::ranges::any_of(b.segments, [&](const FaceSegment* own) { return together(a, *own); });
}

/// Of segments in the order of their first frames.
std::vector<std::vector<size_t>> cluster(const std::vector<const FaceSegment*>& segments) {
  std::vector<Embedding> faces;
  std::vector<std::pair<size_t, size_t>> apart;
  for (size_t i = 0; i < segments.size(); ++i) {
    faces.push_back(segments[i]->face);
    for (size_t j = i + 1; j < segments.size() && together(*segments[i], *segments[j]); ++j)
      apart.emplace_back(i, j);
  }
  return identity::clusterFaces(faces, apart, identity::Thresholds().person);
}

/// If `track` is in sight in `frame`, and not spared.
void noteDoubt(TrackId track, FrameNumber frame, Analysis& analysis, const Revision& revision,
               std::vector<ReviewPoint>& reviewPoints) {
  if (frame < 0 || frame >= analysis.frames() || revision.spares(track, frame))
    return;
  for (const Object& object : analysis.record(frame).scene.objects) {
    if (object.id == track && object.state == ObjectState::Confirmed)
      reviewPoints.push_back({ReviewPoint::Kind::Doubtful, {frame, object.box}});
  }
}

}  // namespace

People::People(std::vector<FaceSegment> segments) : segments_(std::move(segments)) {
  std::vector<const FaceSegment*> good;
  std::vector<const FaceSegment*> poor;
  for (const FaceSegment& segment : segments_) {
    if (!segment.frames.empty())
      (segment.good() ? good : poor).push_back(&segment);
  }
  std::ranges::stable_sort(good, {}, startOf);
  for (const std::vector<size_t>& members : cluster(good)) {
    std::vector<const FaceSegment*> own(members.size());
    std::ranges::transform(members, own.begin(), [&](size_t index) { return good[index]; });
    addPerson(std::move(own));
  }
  numbered_ = people_.size();
  for (const FaceSegment* segment : poor)
    placePoorSegment(*segment);

  for (Person& person : people_)
    std::ranges::stable_sort(person.segments, {}, startOf);
  const auto numbered = std::span(people_).first(numbered_);
  std::ranges::stable_sort(numbered, {}, [](const Person& person) {
    return std::pair(startOf(person.segments.front()), person.segments.front()->best.box.x);
  });
  std::uint32_t number = 0;
  for (Person& person : numbered)
    person.number = PersonId(++number);
}

void People::addPerson(std::vector<const FaceSegment*> segments) {
  Embedding sum;
  for (const FaceSegment* segment : segments)
    sum.add(segment->face);
  const FaceSegment* best = std::ranges::max(segments, {}, [](const FaceSegment* segment) {
    return segment->quality * segment->best.box.area();
  });
  people_.push_back({PersonId::None, sum.normalized(), best->best, std::move(segments)});
}

/// Poor views resemble each other, so they may join a person but never make one.
void People::placePoorSegment(const FaceSegment& segment) {
  const auto numbered = std::span(people_).first(numbered_);
  const auto likeness = [&](const Person& person) { return similarity(person.face, segment.face); };
  const auto nearest = std::ranges::max_element(numbered, {}, likeness);
  if (nearest != numbered.end() && likeness(*nearest) >= identity::Thresholds().person &&
      !together(*nearest, segment))
    nearest->segments.push_back(&segment);
  else
    addPerson({&segment});
}

People::Choice People::matching(const Embedding& face, float least) const {
  std::multimap<float, const Person*, std::greater<>> alike;
  for (const Person& person : people_) {
    if (const float value = similarity(person.face, face); value >= least)
      alike.emplace(value, &person);
  }
  Choice chosen;
  for (const auto& entry : alike) {
    if (std::ranges::none_of(chosen, [&](auto* other) { return together(*other, *entry.second); }))
      chosen.insert(entry.second);
  }
  return chosen;
}

People::Choice People::otherThan(std::span<const Embedding> faces) const {
  const float least = identity::Thresholds().name - kNearMiss;
  Choice others;
  for (const Person& person : numbered())
    others.insert(&person);
  for (const Embedding& face : faces) {
    std::erase_if(others, [&](auto* other) { return similarity(other->face, face) >= least; });
    for (const Person* match : matching(face)) {
      std::erase_if(others, [&](auto* other) {
        return similarity(other->face, match->face) >= least && !together(*other, *match);
      });
    }
  }
  return others;
}

std::vector<ReviewPoint> People::spare(const Choice& chosen, Analysis& analysis,
                                       Revision& revision) const {
  std::map<const FaceSegment*, const Person*> owners;
  for (const Person* person : chosen) {
    for (const FaceSegment* segment : person->segments)
      owners[segment] = person;
  }
  std::vector<std::pair<TrackId, FrameRange>> spared;
  for (auto next = owners.begin(); next != owners.end();) {
    const auto [first, person] = *next;
    const FaceSegment* last = first;
    // A view that seemed to be someone else's was not, if its segment is the same person's.
    while (++next != owners.end() && next->first == last + 1 && next->first->continues &&
           next->second == person)
      ++last;
    spared.emplace_back(first->track, FrameRange{first->frames.first, last->frames.last});
    revision.spare(first->track, spared.back().second, person->number);
  }

  std::vector<ReviewPoint> reviewPoints;
  std::set<TrackId> met;
  for (const auto& [track, frames] : spared) {
    if (met.insert(track).second)
      noteDoubt(track, frames.first - 1, analysis, revision, reviewPoints);
    noteDoubt(track, frames.last + 1, analysis, revision, reviewPoints);
  }
  return reviewPoints;
}

std::vector<FrameRange> appearancesOf(const Person& person, const Analysis& analysis,
                                      Duration pause) {
  std::vector<FrameRange> ranges;
  for (const FaceSegment* segment : person.segments) {
    if (ranges.empty() || analysis.between(ranges.back().last, startOf(segment)) > pause)
      ranges.push_back(segment->frames);
    ranges.back().last = segment->frames.last;
  }
  return ranges;
}

}  // namespace spot::two_pass
