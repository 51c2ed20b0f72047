// SPDX-License-Identifier: LGPL-2.1-or-later
// What the first pass found. It stays on disk; memory holds an index, and the ends of each track.
#pragma once

#include <istream>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "formats/record.h"
#include "two_pass/footage.h"

namespace spot::two_pass {

/// With both of its ends.
struct FrameRange {
  FrameNumber first = 0;
  FrameNumber last = -1;

  bool empty() const { return last < first; }
  bool contains(FrameNumber frame) const { return first <= frame && frame <= last; }
  bool operator==(const FrameRange&) const = default;
};

/// In frame coordinates.
struct Sighting {
  FrameNumber frame = 0;
  BoxF box;
};

/// A run of frames in which a track is in sight.
struct Tracklet {
  TrackId id = TrackId::None;
  std::string label;
  Sighting first;
  Sighting last{};
  Sighting lastDetection{};
  bool confirmed = false;
  FrameNumber tentativeFrames = 0;  ///< Before it was.
  int detections = 0;
  float confidence = 0;  ///< The highest.
};

class Analysis {
 public:
  /// From the JSON Lines of `spotexport unconfirmed=true`. Throws Error if there are none.
  explicit Analysis(std::unique_ptr<std::istream> lines);

  FrameNumber frames() const { return std::ssize(times_); }
  /// Since the first frame, as a player shows it.
  Duration timeOf(FrameNumber frame) const { return times_[frame] - times_.front(); }
  /// Whether the file's own times do. Where they start again, timeOf() goes on.
  bool timesRise() const { return restarts_ == Duration::zero(); }
  /// In either order.
  Duration between(FrameNumber a, FrameNumber b) const { return abs(times_[a] - times_[b]); }
  /// The frame that is showing at that timeOf(), or the nearest.
  FrameNumber frameAt(Duration time) const;
  /// The frame that a decoder gives at that timeOf(), after `last`: the next, unless a later one's
  /// time is nearer.
  FrameNumber frameAfter(FrameNumber last, Duration time) const;
  Duration duration() const { return duration_; }
  FrameRange shotOf(FrameNumber frame) const;

  formats::Record record(FrameNumber frame);
  /// In the order in which they begin.
  const std::vector<Tracklet>& tracklets() const { return tracklets_; }
  TrackId highestId() const { return highestId_; }
  /// Those that its objects have or that were searched for, in lower case.
  const std::set<std::string>& labels() const { return labels_; }
  const std::set<std::string>& names() const { return names_; }

 private:
  /// For each track that is in sight, its index in `tracklets_`.
  using InSight = std::map<TrackId, size_t>;

  void noteTime(const formats::Record& record);
  void noteContents(const Scene& scene);
  InSight extendTracklets(FrameNumber frame, const Scene& scene, const InSight& before);

  std::unique_ptr<std::istream> lines_;
  std::vector<std::streamoff> offsets_;
  std::vector<Duration> times_;
  Duration restarts_{};  ///< What has been added to the last of them.
  Duration duration_{};
  std::vector<FrameNumber> shotStarts_;
  std::vector<Tracklet> tracklets_;
  TrackId highestId_ = TrackId::None;
  std::set<std::string> labels_;
  std::set<std::string> names_;
};

}  // namespace spot::two_pass
