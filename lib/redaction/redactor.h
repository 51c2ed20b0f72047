// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides what to hide in a frame from what is learnt in the frames after it.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/duration.h"
#include "redaction/concealer.h"
#include "scene/scene.h"
#include "scene/selection.h"

namespace spot::redaction {

/// Keeps the scenes of the frames that its user holds back, all of one shot.
class Redactor {
 public:
  /// The frame after the newest, by a positive time. No scene means that nothing is known of it.
  void push(Duration elapsed, std::optional<Scene> scene);

  size_t size() const { return frames_.size(); }
  /// From the oldest frame to the newest.
  Duration span() const { return frames_.back().time - frames_.front().time; }

  /// Whether the whole picture has been searched since the oldest frame was shot.
  bool oldestSearched() const;
  /// Whether a search is under way, so that one of the whole newest frame would complete it.
  bool searchUnderWay() const;
  /// Takes in what a search of the whole newest frame found. A search must be under way.
  void completeSearch(const std::vector<Object>& found);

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

  /// What became of an object in the held frames after its own.
  struct Course {
    PointF velocity;  ///< In pixels a second, over its first moments.
    bool confirmed = false;
  };

  struct Held {
    Duration time{};
    std::optional<Scene> scene;
    std::vector<size_t> order;  ///< Of the scene's objects, by id and then from left to right.
    std::vector<Arrival> arrivals;

    void sort();
    /// An object with the same id and label in much the same place.
    const Object* find(const Object& object) const;
  };

  void noteArrivals(size_t firstIndex);
  Course courseOf(const Object& object, size_t frame) const;

  std::deque<Held> frames_;
  Duration now_{};
  Duration searchedUpTo_ = Duration::min();
};

}  // namespace spot::redaction
