// SPDX-License-Identifier: LGPL-2.1-or-later
// What the second pass changes in an analysis.
#pragma once

#include <map>
#include <ostream>
#include <vector>

#include "two_pass/analysis.h"

namespace spot::two_pass {

/// The name of the faces that are to be left clear.
inline constexpr char kSparedName[] = "spared";

/// Objects are only added, each under a new id, so that all that was hidden stays hidden.
class Revision {
 public:
  explicit Revision(TrackId highestId) : lastId_(highestId) {}

  /// An object with a box in each frame from `first` on, but for those that are empty.
  void add(std::string label, FrameNumber first, std::vector<BoxF> boxes);
  /// Gives those frames of a track the name kSparedName, and an id of their own, since redaction
  /// takes a name to hold for all of a track's frames that are near. Ranges must not overlap.
  void spare(TrackId id, FrameRange frames, PersonId person);

  bool spares(TrackId id, FrameNumber frame) const { return sparedAt(id, frame) != nullptr; }
  bool sparesAny() const { return !spared_.empty(); }
  std::vector<TrackId> addedIds() const;

  /// As JSON Lines.
  void write(Analysis& analysis, std::ostream& file) const;

 private:
  struct Addition {
    TrackId id;
    std::string label;
    std::vector<BoxF> boxes;
  };

  struct Spared {
    FrameRange frames;
    TrackId alias;
    PersonId person;
  };

  /// For each track that was spared when it was last in sight.
  using Aliases = std::map<TrackId, TrackId>;

  TrackId nextId();
  const Spared* sparedAt(TrackId id, FrameNumber frame) const;
  Aliases markSpared(FrameNumber frame, Scene& scene, const Aliases& before) const;

  TrackId lastId_;
  std::multimap<FrameNumber, Addition> additions_;  ///< By their first frames.
  std::map<TrackId, std::vector<Spared>> spared_;
};

}  // namespace spot::two_pass
