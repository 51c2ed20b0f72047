// SPDX-License-Identifier: LGPL-2.1-or-later
// What the planner knows of a frame. Boxes are in picture coordinates.
#pragma once

#include <cstdint>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"

namespace spot::framing {

/// A track's id, or a number past all ids for an object that has none.
enum class Key : std::uint64_t { None = 0 };

enum class Role {
  Bystander,  ///< Never framed, but not to be halved either.
  Eligible,
  Chosen,  ///< By its id or its name.
};

struct Candidate {
  Key key = Key::None;
  BoxF box;
  bool face = false;
  bool confirmed = false;  ///< In this frame, or later on its track.
  Role role = Role::Eligible;
  float salience = 0;  ///< Only ratios have meaning.
  float clarity = 1;   ///< Lower for a head that is turned away.

  bool mayBeFramed() const { return confirmed && role != Role::Bystander; }
};

/// Whom the window is on.
struct Subject {
  Candidate candidate;  ///< As in the nearest frame that shows it. Its key is None for nobody.
  Duration since{};
  Duration seenAt{};  ///< The time of that frame.

  bool exists() const { return candidate.key != Key::None; }
};

struct Observation {
  Duration time{};
  Duration elapsed{};
  std::vector<Candidate> candidates{};
  // The planner's choices so far.
  Subject subject{};
  float centerX = 0;  ///< Of the window's rest.
};

}  // namespace spot::framing
