// SPDX-License-Identifier: LGPL-2.1-or-later
// Who may stay in the clear. An id or a name vouches for a face only while nothing casts doubt on
// it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scene/scene.h"
#include "scene/selection.h"

namespace spot::redaction {

enum class Treatment { Hide, Spare, Ignore };

class Exemptions {
 public:
  /// A stretch of a track in which it was never lost, and never taken for a second person. What is
  /// learnt later in it holds for its frames that have not gone out.
  struct Stretch {
    PersonId person = PersonId::None;  ///< The one that it has been taken for, if any.
    std::string name{};
    bool trusted = false;  ///< Whether it is still taken for them.
  };
  /// One for each object of a scene; null for one that is lost or has no id.
  using Stretches = std::vector<std::shared_ptr<const Stretch>>;

  /// Takes in the newest frame.
  Stretches observe(const Scene& scene);

  /// For each object of a frame that was observed. Nobody is spared where two shots are `mixed`.
  std::vector<Treatment> treatmentsOf(const Scene& scene, const Stretches& stretches,
                                      const Selection& selection, bool mixed);

 private:
  /// The listed id that spares an object in this stretch of its track, or None.
  TrackId sparingId(TrackId id, const std::shared_ptr<const Stretch>& stretch,
                    const Selection& selection);

  std::map<TrackId, std::shared_ptr<Stretch>> current_;
  /// The stretch that each of the spared ids was first seen in.
  std::map<TrackId, std::shared_ptr<const Stretch>> granted_;
};

}  // namespace spot::redaction
