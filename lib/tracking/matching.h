// SPDX-License-Identifier: LGPL-2.1-or-later
// How tracks bear on each other, and which detection is whose.
#pragma once

#include <span>
#include <vector>

#include "tracking/assignment.h"
#include "tracking/track.h"

namespace spot::tracking {

/// For each track, after step() and before follow(): whether another is in its way.
std::vector<Track::Occlusion> occlusionStates(std::span<const Track> tracks);

/// A detection ends at the edge of the picture, where its target goes on as far as its track does.
BoxF unclipped(const BoxF& seen, const Track& track, Size bounds);

/// For each track the index of its detection, or kUnassigned: the likeliest pairing as a whole, by
/// place, size and appearance. Only equal labels pair, except that a user's target takes any. With
/// no `picture`, appearance is left out.
std::vector<int> matchDetections(std::span<const Track> tracks, std::span<const Object> detections,
                                 Size bounds, const Picture* picture);

/// How far a detection goes to prove that the track `id` is a real target, as in Object::weight.
float weightOf(const Object& detection, std::span<const Track> tracks, TrackId id);

}  // namespace spot::tracking
