// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>

#include "identity/roster.h"

namespace spot::identity {

/// Decides whose each track is, from embeddings of its views. It sees no pixels and keeps no time.
class Matcher {
 public:
  enum class Outcome {
    Undecided,
    Joined,     ///< The track is a known person's.
    Enrolled,   ///< It is a new person's.
    Confirmed,  ///< It is still, or again, the same person's.
    Refuted,    ///< It no longer matches its person, and matches no other yet.
  };

  struct Decision {
    Outcome outcome = Outcome::Undecided;
    /// A track in view that has the person whom this one resembles. One of them may be wrong.
    TrackId rival = TrackId::None;
  };

  Roster& roster() { return roster_; }
  const Roster& roster() const { return roster_; }

  /// A track has come into view, or back into it, or may have moved to another face. It is nobody's
  /// until a view has matched.
  void begin(TrackId id);
  /// It is out of view, and remembers whose it was.
  void suspend(TrackId id);
  void end(TrackId id) { tracks_.erase(id); }

  /// The track must be in view.
  Decision learn(TrackId id, const Embedding& face, const View& view);
  /// No two tracks have the same, other than none.
  PersonId personOf(TrackId id) const;

 private:
  struct Track {
    bool inView = false;
    PersonId person = PersonId::None;
    bool verified = false;  // Otherwise `person` is only whose it was.
    People seenWith;        // The people who have been in view with it.
    Embedding sum;          // Of its views, by their quality.
    Embedding goodSum;
    int goodViews = 0;
  };

  void enterView(Track& track) const;
  bool stillMatches(const Track& track, const Embedding& face, bool good) const;
  Decision assign(Track& track);
  void verify(Track& track, PersonId person);
  void refute(Track& track);
  void addViews(PersonId person, const Embedding& sum, int views);

  Roster roster_;
  std::map<TrackId, Track> tracks_;
};

}  // namespace spot::identity
