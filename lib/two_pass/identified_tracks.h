// SPDX-License-Identifier: LGPL-2.1-or-later
// Tracks as a viewer should get them: confirmed and identified from their first frames.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "identity/gallery.h"
#include "two_pass/people.h"

namespace spot::two_pass {

/// Frames in which it is known whose a track is.
struct Identification {
  TrackId track = TrackId::None;
  FrameRange frames;
  PersonId person = PersonId::None;
  std::string name{};
  float similarity = 1;  ///< To the name's photographs.
};

std::vector<Identification> identificationsOf(const People& people,
                                              const identity::Gallery& gallery);
/// Those that its objects have already.
std::vector<Identification> identificationsOf(Analysis& analysis);

class IdentifiedTracks {
 public:
  /// `analysis` must outlive it.
  IdentifiedTracks(Analysis& analysis, const std::vector<Identification>& identifications);

  /// The objects that are in sight, and that are confirmed before they leave it. Each is who its
  /// track is at the nearest moment of its shot, unless another is more surely that person.
  formats::Record record(FrameNumber frame) const;

 private:
  bool shows(const Object& object, FrameNumber frame) const;
  const Identification* nearest(TrackId track, FrameNumber frame) const;

  Analysis& analysis_;
  std::multimap<TrackId, FrameRange> confirmed_;
  std::multimap<TrackId, Identification> identifications_;
};

}  // namespace spot::two_pass
