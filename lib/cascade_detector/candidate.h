// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

#include "base/duration.h"
#include "cascade_detector/verifier.h"
#include "scene/scene.h"

namespace spot::cascade_detector {

/// A box to verify again, and its latest scores. One score is too noisy to calibrate a confidence.
class Candidate {
 public:
  /// Whether a first score is good enough to come back to.
  static bool worthKeeping(const Score& score);
  explicit Candidate(const Score& first);

  void age(Duration elapsed);
  bool due(Pace pace) const;
  void take(const Score& score);

  /// Where it was last seen.
  Pose pose() const;
  bool seen() const { return misses_ == 0; }
  /// The mean of the latest scores.
  float logit() const;
  bool convincing() const;
  bool expired() const;
  /// Without a label.
  Object object() const;

 private:
  static constexpr int kScoresKept = 4;

  Pose pose_;
  std::array<float, kScoresKept> logits_{};  ///< A ring.
  int scores_ = 0;
  int misses_ = 0;  ///< In a row.
  Duration sinceScored_{};
  Duration interval_{};  ///< From the last score to the next.
  Duration patience_{};  ///< For how much longer weak scores, or none, are put up with.
};

}  // namespace spot::cascade_detector
