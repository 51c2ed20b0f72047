// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <vector>

#include "framing/mouth_meter.h"
#include "framing/observation.h"
#include "image/picture.h"
#include "scene/selection.h"

namespace spot::framing {

/// Finds in each frame of a shot what could be its subject, and how salient each is: large,
/// central, clear and, where several faces compete, speaking.
class Observer {
 public:
  /// `scene` is in picture coordinates. Without a `picture`, no pixel is read.
  Observation observe(Duration elapsed, const Scene& scene, const Selection& selection,
                      const Picture* picture);

 private:
  struct Untracked {
    Key key = Key::None;
    BoxF box;
    Duration seenAt{};
  };

  void nameUntracked(std::vector<Candidate>& candidates);
  void weighSpeech(std::vector<Candidate>& candidates, const Picture* picture);

  Duration now_{};
  std::vector<Untracked> untracked_;
  std::uint64_t lastKey_ = UINT32_MAX;
  std::map<Key, MouthMeter> mouths_;
};

}  // namespace spot::framing
