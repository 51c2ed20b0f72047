// SPDX-License-Identifier: LGPL-2.1-or-later
// How sure we are of one object: which close looks to take, and what their votes are worth.
#pragma once

#include <vector>

#include "image/picture.h"
#include "search/close_look.h"
#include "search/kinds.h"

namespace spot::search {

/// Where an object is, and how it was best seen.
struct Pose {
  BoxF box;
  Tilt tilt;
  const View* view = nullptr;
  bool roughly = false;  ///< It may be well off the box.
  float bias = 0;        ///< What its place among other objects adds to its odds.
};

struct Verdict {
  Pose pose;
  float votes = 0;  ///< 0 if nothing was seen; the pose is then the one asked about.
  float odds = 0;   ///< That it is real, as a natural logarithm.
};

/// For one thread at a time.
class Judge {
 public:
  /// `kind` must outlive it.
  explicit Judge(const Kind& kind);

  /// Of something that the sweep has just proposed. Most are dismissed after one look.
  Verdict screen(const Picture& picture, const Pose& proposed);
  /// Of an object seen before. One in plain view takes one look with one cascade.
  Verdict follow(const Picture& picture, const Pose& expected);

 private:
  /// Takes the looks that are still missing after the pose's own view gave `votes`.
  Verdict deliberate(const Picture& picture, Pose pose, Votes votes, bool known);
  void askOtherViews(Pose& pose, Votes& votes);
  void tryOtherTilts(Pose& pose, Votes& votes);
  float priorOdds(const Picture& picture, const BoxF& box);

  std::vector<const View*> views_;  ///< Opinions last.
  Size window_;
  bool hasSkin_;
  CloseLook look_;
};

}  // namespace spot::search
