// SPDX-License-Identifier: LGPL-2.1-or-later
// Turns each frame's detections into tracks with ids that hold.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/workers.h"
#include "scene/scene.h"
#include "tracking/track.h"

namespace spot::tracking {

/// Detections past this many tracks are passed on as they came, without an id.
inline constexpr int kMostTracks = 500;

struct TrackerOptions {
  std::uint64_t seed = 0;
  /// How long a lost track waits to be found again.
  Duration memory = std::chrono::seconds(4);
};

/// What the tracker knows of a frame besides its picture and its scene.
struct TrackerStep {
  Duration elapsed = kNominalFramePeriod;
  Pace pace = Pace::OnTime;
};

/// Boxes are in picture coordinates, but for add()'s.
class Tracker {
 public:
  /// Takes targets and links, but must be configured before its first update().
  Tracker() = default;
  Tracker(FilterFactory filters, const TrackerOptions& options);

  /// Tracks that begin from now on use these.
  void configure(FilterFactory filters, const TrackerOptions& options);

  /// Follows what is in `box` of the next frame, with or without detections, until it is removed or
  /// the shot ends; a box outside that frame ends at once. Gives None if there is no room. The box
  /// must be wellFormed().
  TrackId add(const BoxF& box, std::string label);
  /// False if there is no such track.
  bool remove(TrackId id);
  /// Ends every track that has seen a picture, as at a seek. Ids are not used again.
  void endAll();

  /// Takes the detections in `scene` and puts the tracks in their place. A detection that no track
  /// covers stays, without an id. A track misses only where the scene says that it was searched
  /// for.
  void update(const Picture& picture, const TrackerStep& step, Workers& workers, Scene& scene);

  /// The same by motion alone, for a tracker without filters. Gives each detection's track, or
  /// None. The scene's boxes must be inside it.
  std::vector<TrackId> link(Duration elapsed, Scene scene);

  int count() const { return int(tracks_.size()); }
  bool followsUsersTarget() const { return std::ranges::any_of(tracks_, &Track::givenByUser); }
  /// Detections in the last scene that got no track for want of room.
  int turnedAway() const { return turnedAway_; }

 private:
  /// For each detection, the track that stands for it.
  using Owners = std::vector<TrackId>;

  void adopt(const Mapping& mapping);
  void beginUsersTargets();
  void follow(const Picture* picture, Duration elapsed, Workers& workers);
  Owners associate(const Picture* picture, Duration elapsed, Workers& workers, Scene& scene);
  Owners match(const Picture* picture, const Scene& scene);
  void review();
  void beginTracks(const Scene& scene, Owners& owners);
  void linkParts(std::span<const Object> detections, const Owners& owners);
  void begin(const Object& first, float weight, Track::Source source);
  bool makeRoom();
  void endIf(const std::function<bool(Track&)>& ends);
  void report(const Owners& owners, Scene& scene) const;
  /// -1 if there is no such track.
  int indexOf(TrackId id) const;
  TrackId nextId();

  FilterFactory filters_;
  TrackerOptions options_;
  std::vector<Track> tracks_;  ///< In the order of their ids.
  std::vector<Object> added_;  ///< Users' targets that wait for a picture.
  std::uint32_t lastId_ = 0;
  Mapping mapping_;
  int turnedAway_ = 0;
};

}  // namespace spot::tracking
