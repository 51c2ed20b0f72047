// SPDX-License-Identifier: LGPL-2.1-or-later
// Cuts face tracks into segments that each show one face throughout.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "identity/identifier.h"
#include "two_pass/analysis.h"

namespace spot::two_pass {

struct FaceSegment {
  TrackId track = TrackId::None;
  FrameRange frames;         ///< Those that its views vouch for. There may be none.
  identity::Embedding face;  ///< The normalized mean of its views, by their quality.
  Sighting best;             ///< Its best view.
  float quality = 0;         ///< Of that.
  /// Its first view was unlike the track's segment before, and nothing else parts the two.
  bool continues = false;

  bool good() const { return quality >= identity::View::kGoodQuality; }
};

class FaceSegmenter {
 public:
  explicit FaceSegmenter(const Analysis& analysis) : analysis_(analysis) {}

  /// Takes each frame in turn: its objects, the tracks that are not surely on the face that they
  /// were on, and the views that were taken in it.
  void update(FrameNumber frame, const Scene& scene, std::span<const TrackId> begun,
              std::span<const identity::Report> views);
  /// By track, and then in order.
  std::vector<FaceSegment> finish();

 private:
  /// A track that is in sight.
  struct Open {
    FrameRange frames;                     ///< Since it began.
    std::optional<FaceSegment> segment{};  ///< Its frames end at its last view but one.
    FrameNumber lastView = 0;
    bool afterAnother = false;  ///< Its one view so far refuted the segment before.
  };

  void addView(Open& open, const identity::Report& view, const Sighting& where);
  void close(Open& open, bool refuted);

  const Analysis& analysis_;
  std::map<TrackId, Open> open_;
  std::vector<FaceSegment> segments_;
};

/// Looks at the faces of the whole video. Throws Error if a model is missing or damaged.
std::vector<FaceSegment> segmentFaces(Analysis& analysis, Footage& footage);

}  // namespace spot::two_pass
