// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "base/duration.h"
#include "identity/landmark_detector.h"
#include "identity/thumbnail.h"

namespace spot::identity {

/// When one track is worth an embedding: at once while it is nobody's, less and less often if that
/// does not help, now and then once it is somebody's, and promptly if it may have changed hands.
class ViewSchedule {
 public:
  /// Takes the track's next frame. `thumbnail` is null if the frame may not be read. `crossing`
  /// says that another face's box is on this one. False if the track cannot be trusted to be on the
  /// same face; the schedule has then started again.
  bool follow(Duration elapsed, const BoxF& box, const Thumbnail* thumbnail, bool crossing);
  /// For when there is reason to doubt the track's person.
  void checkSoon();

  /// How long ago it was time to try for a view. Negative before that.
  Duration overdue() const { return -untilAttempt_; }
  /// Takes the view that an attempt found, and says whether to embed it.
  bool consider(const std::optional<View>& view);
  /// Takes what came of the embedding. A person is `settled` once enough views stand for them.
  void embedded(bool identified, bool settled, Duration checkInterval);

 private:
  bool continuous(Duration elapsed, const BoxF& box, float change) const;
  float drift() const { return latest_ && embedded_ ? latest_->distance(*embedded_) : 0; }

  std::optional<BoxF> box_;
  std::optional<Thumbnail> latest_;
  std::optional<Thumbnail> embedded_;
  float usualChange_ = 0;

  bool identified_ = false;
  bool checkSoon_ = false;
  bool drifted_ = false;  // Before the last embedding.
  int failures_ = 0;      // Embeddings in a row that decided nothing.
  int misses_ = 0;        // Attempts in a row that were not worth one.
  float bestTried_ = 0;   // The quality of those failures.
  Duration untilAttempt_{};
  Duration interval_{};  // From the last embedding to the next, unless something calls for it.
  Duration sinceEmbedding_{};
  std::optional<Duration> sinceCrossing_;  // Of one that no embedding has followed.
};

}  // namespace spot::identity
