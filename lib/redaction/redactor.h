// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides what to hide in a frame from what is learnt in the frames after it.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "image/picture.h"
#include "redaction/exemptions.h"
#include "redaction/subject.h"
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
  Duration holdNeeded{};   ///< For an unfinished search to finish.
  bool stretched = false;  ///< It takes longer than it should.
};

/// In frame coordinates.
struct Masks {
  std::vector<Region> regions;
  std::vector<Mask> keptClear;  ///< The faces that are spared.
};

/// Knows the frames that its user holds back. No hard cut lies between them.
class Redactor {
 public:
  /// The frame after the newest, by a positive time. Its pixels must stay as they are until it is
  /// popped. The scene is in picture coordinates; none means that nothing is known of the frame.
  void push(Duration elapsed, const Picture& picture, std::optional<Scene> scene);

  size_t size() const { return frames_.size(); }
  /// From the oldest frame to the newest.
  Duration span() const { return frames_.back().time - frames_.front().time; }

  /// None once the whole picture has been searched for each selected label, without a break, since
  /// the oldest frame was shot.
  std::optional<Shortfall> oldestShortfall(const Selection& selection) const;
  /// Takes out the oldest frame, and gives what to hide in it: its own objects, those that turn up
  /// after it, and those that were there a moment before.
  Masks pop(const Selection& selection, const MaskOptions& options);

  /// The next frame does not continue the last. Who is spared is remembered.
  void startShot();

 private:
  struct Held {
    Duration time{};
    Picture picture;
    std::optional<Scene> scene;
    Exemptions::Stretches stretches{};
  };

  /// An id from upstream, or else the linker's.
  using Key = std::pair<TrackId, TrackId>;

  std::optional<Shortfall> shortfallOf(const std::string& label) const;
  void takeObjects(const Scene& scene, Duration elapsed);
  void takeUntracked(const Scene& scene, Duration elapsed);
  void take(const Scene& scene, size_t index, Duration elapsed, Subject*& subject);
  void traceBack(Subject& subject);
  std::deque<Held>::iterator frameAt(Duration time);

  std::deque<Held> frames_;
  Duration now_{};
  int closeFrames_ = 0;  ///< In a row, of this shot. Counted as far as it matters.
  std::optional<Duration> lastTransition_;  ///< The time of the last gradual cut.
  std::list<Subject> subjects_;
  std::map<Key, Subject*> followed_;
  tracking::Tracker linker_;  ///< For the objects that no tracker upstream follows.
  Exemptions exemptions_;
};

}  // namespace spot::redaction
