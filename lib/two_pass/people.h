// SPDX-License-Identifier: LGPL-2.1-or-later
// Who is who in a whole video, and who of them may be shown.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "two_pass/face_segments.h"
#include "two_pass/review.h"
#include "two_pass/revision.h"

namespace spot::two_pass {

struct Person {
  /// From 1, in the order of appearance. None for a face that was never seen well.
  PersonId number = PersonId::None;
  identity::Embedding face;  ///< Normalized.
  Sighting portrait;
  std::vector<const FaceSegment*> segments;  ///< In the order of their first frames.
};

class People {
 public:
  using Choice = std::set<const Person*>;

  explicit People(std::vector<FaceSegment> segments);
  People(const People&) = delete;
  People& operator=(const People&) = delete;

  /// Each at the index before their number.
  std::span<const Person> numbered() const { return std::span(people_).first(numbered_); }
  /// Those who are surely the one with `face`. Of two who are in view at once, the more alike.
  Choice matching(const identity::Embedding& face, float least = identity::Thresholds().name) const;
  /// Those who are surely none of `faces`.
  Choice otherThan(std::span<const identity::Embedding> faces) const;

  /// Spares the frames in which there is no doubt of them. Returns the points at which there is.
  std::vector<ReviewPoint> spare(const Choice& chosen, Analysis& analysis,
                                 Revision& revision) const;

 private:
  void addPerson(std::vector<const FaceSegment*> segments);
  void placePoorSegment(const FaceSegment& segment);

  std::vector<FaceSegment> segments_;
  std::vector<Person> people_;
  size_t numbered_ = 0;
};

/// The frames in which a person is seen, in order, and without pauses of up to `pause`.
std::vector<FrameRange> appearancesOf(const Person& person, const Analysis& analysis,
                                      Duration pause);

}  // namespace spot::two_pass
