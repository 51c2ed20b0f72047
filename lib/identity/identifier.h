// SPDX-License-Identifier: LGPL-2.1-or-later
// All that spotidentify does to a stream.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "identity/matcher.h"
#include "identity/view_schedule.h"

namespace spot::identity {

/// Whether both models are there: the one for landmarks, and the one for embeddings.
bool modelsPresent();

struct Step {
  Duration elapsed = kNominalFramePeriod;
  Pace pace = Pace::OnTime;
  /// Spreads embeddings over frames. Otherwise each is made on the frame that it is of.
  bool live = false;
};

struct Options {
  Thresholds thresholds;
  /// Between embeddings of a track that gives no reason for doubt.
  Duration checkInterval = std::chrono::milliseconds(2500);
};

/// One for each embedding.
struct Report {
  TrackId track = TrackId::None;
  Matcher::Outcome outcome = Matcher::Outcome::Undecided;
  PersonId person = PersonId::None;
  float quality = 0;
  Embedding embedding{};
};

class Identifier {
 public:
  /// Throws Error if a model is missing or damaged.
  Identifier() = default;

  /// Keeps the people, and names them anew.
  void configure(Gallery gallery, const Options& options) {
    matcher_.roster().configure(std::move(gallery), options.thresholds);
    checkInterval_ = options.checkInterval;
  }

  /// Sets `person` and `name` on the faces of `scene`, which is in picture coordinates.
  std::vector<Report> update(const Picture& picture, const Step& step, Scene& scene);
  /// The tracks that came into view in the last update(), or may have moved to another face.
  const std::vector<TrackId>& begun() const { return begun_; }
  /// Forgets the tracks, as after a seek, but not the people.
  void restart();

  std::size_t people() const { return matcher_.roster().size(); }

 private:
  /// The first object of each face track.
  using Faces = std::map<TrackId, Object*>;

  /// The embedding that is under way.
  struct Job {
    TrackId track;
    View view;
    bool mixed;  ///< It may be a blend of two faces.
  };

  void follow(const Picture& picture, const Step& step, const Faces& faces);
  void abandon(TrackId id);
  std::vector<Report> embed(const Picture& picture, const Step& step, const Faces& faces);
  std::vector<TrackId> dueTracks(const Faces& faces) const;
  void tryView(const Picture& picture, TrackId id, const Faces& faces);
  Report finish(Job job);

  Duration checkInterval_ = Options().checkInterval;
  LandmarkDetector landmarks_;
  Embedder embedder_;
  Matcher matcher_;
  std::map<TrackId, std::optional<ViewSchedule>> schedules_;  // None while a track is lost.
  std::vector<TrackId> begun_;
  std::optional<Job> job_;
  Duration mixing_{};  // For how much longer two shots may show at once.
  Image<std::uint8_t> scratch_;
};

}  // namespace spot::identity
