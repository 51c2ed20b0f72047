// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides what to hide in a frame from what is learnt in the frames after it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "redaction/concealer.h"
#include "scene/scene.h"
#include "scene/selection.h"
#include "tracking/tracker.h"

namespace spot::redaction {

/// Why a frame cannot yet be trusted to show only the objects that are known.
struct Shortfall {
  enum class Cause {
    NoDetector,  ///< Nothing says that it searches for the label.
    Skipped,     ///< The search passed over the frame, or gave up on it.
    Unfinished,  ///< The search has not been everywhere since the frame.
  };

  Cause cause = Cause::NoDetector;
  std::string label{};
  // Of an unfinished search:
  size_t lastFrame = 0;   ///< A whole search of this held frame would finish it.
  Duration holdNeeded{};  ///< For it to finish by itself.
};

/// Keeps the scenes of the frames that its user holds back, all of one shot.
class Redactor {
 public:
  /// The frame after the newest, by a positive time. No scene means that nothing is known of it.
  void push(Duration elapsed, std::optional<Scene> scene);

  size_t size() const { return frames_.size(); }
  /// From the oldest frame to the newest.
  Duration span() const { return frames_.back().time - frames_.front().time; }

  /// None once the whole picture has been searched for each selected label, without a break, since
  /// the oldest frame was shot.
  std::optional<Shortfall> oldestShortfall(const Selection& selection) const;
  /// Takes in a search of the whole of Shortfall::lastFrame.
  void completeSearch(size_t frame, const Scene& found);

  /// What to hide in the oldest frame: its own objects in any state, and those that turn up after
  /// it, wherever they could have been. `margin` is a share of an object's size, on each side.
  std::vector<Region> oldestRegions(const Selection& selection, float margin) const;
  void pop() { frames_.pop_front(); }

  /// Forgets all frames, for a new shot.
  void clear();

 private:
  /// An object that the frame before did not have there.
  struct Arrival {
    size_t index = 0;      ///< In its scene.
    Duration lastKnown{};  ///< The frames up to this time have it already.
  };

  /// What became of an object's track in the held frames after its own.
  struct Course {
    PointF velocity;  ///< In pixels a second, over its first moments.
    bool confirmed = false;
  };

  struct Held {
    Duration time{};
    std::optional<Scene> scene;
    std::vector<TrackId> links{};  ///< For each object without an id, its track in `linker_`.
    std::vector<size_t> order{};   ///< Of the scene's objects, by id and then from left to right.
    std::vector<Arrival> arrivals{};
    Coverage completed{};  ///< By completeSearch().

    void sort();
    /// Whether it has an object with the same id and label in much the same place.
    bool has(const Object& object) const;
    /// The object of a track from upstream, or else of the linker's.
    const Object* find(TrackId id, TrackId link) const;
  };

  std::optional<Shortfall> shortfallOf(const std::string& label) const;
  void link(Held& frame, Duration elapsed);
  void noteArrivals(size_t frame, size_t firstIndex);
  Course courseOf(size_t frame, size_t index) const;

  std::deque<Held> frames_;
  Duration now_{};
  tracking::Tracker linker_;  ///< For the objects that no tracker upstream follows.
};

}  // namespace spot::redaction
