// SPDX-License-Identifier: LGPL-2.1-or-later
// How sure we are of one object: which scans of its patch to make, and what their votes are worth.
#pragma once

#include <vector>

#include "cascade_detector/classes.h"
#include "cascade_detector/evidence.h"
#include "cascade_detector/patch_scanner.h"
#include "image/picture.h"

namespace spot::cascade_detector {

/// Where an object is, and how it was best seen.
struct Pose {
  BoxF box;
  Tilt tilt;
  const Variant* variant = nullptr;
  bool roughly = false;  ///< It may be well off the box.
  float bias = 0;        ///< What its place and the job add to its logit.
};

struct Score {
  Pose pose;
  Evidence evidence;  ///< With no votes, the pose is the one asked about.
  float logit = 0;    ///< The evidence's, with the pose's bias.
};

/// For one thread at a time.
class Verifier {
 public:
  /// `objectClass` must outlive it.
  explicit Verifier(const ObjectClass& objectClass);

  /// Of something that the scan has just proposed. Most are dismissed after one scan.
  Score screen(const Picture& picture, const Pose& proposed);
  /// Of an object seen before. One in plain view takes one scan with one cascade.
  Score follow(const Picture& picture, const Pose& expected);

 private:
  /// Makes the scans that are still missing after the pose's own variant gave `votes`.
  Score refine(const Picture& picture, Pose pose, Votes votes, bool known);
  void askOtherVariants(Pose& pose, Votes& votes);
  void tryOtherTilts(Pose& pose, Votes& votes);
  Evidence evidenceOf(const Picture& picture, const BoxF& box, float votes) const;

  std::vector<const Variant*> variants_;  ///< Those that only verify come last.
  Size window_;
  bool hasSkin_;
  PatchScanner patch_;
};

}  // namespace spot::cascade_detector
