// SPDX-License-Identifier: LGPL-2.1-or-later
// Turns a stream of tracks into entries, exits and crossings.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "image/mapping.h"
#include "zones/report.h"

namespace spot::zones {

struct CounterOptions {
  /// In lower case. With none, every object counts that is not a part of another.
  std::vector<std::string> labels;
  /// How far an object must go past a line, or out of a zone, as a share of its height.
  float margin = 0.1F;
  /// How long one that is out of sight stays in a zone, at most.
  Duration memory = std::chrono::seconds(4);
};

/// All coordinates are the frame's.
class Counter {
 public:
  /// A rule that keeps its name and its kind keeps its totals and its occupants.
  void configure(std::vector<Rule> rules, CounterOptions options);

  /// Moves on by `elapsed` to a frame. `scene` is null if nothing looked at it.
  void update(const Scene* scene, const Mapping& mapping, Duration elapsed);
  /// The picture has broken off: everybody leaves, and no path goes on into the next frame.
  void interrupt();
  /// Totals start again from those who are in a zone now.
  void resetTotals();

  const std::vector<Rule>& rules() const { return rules_; }
  /// What has happened since the last call, in order.
  std::vector<Event> takeEvents();

 private:
  /// Where a track stands with respect to one line.
  struct Passage {
    int crossings = 0;   ///< Inwards less outwards, since it was last clear of the line.
    bool clear = false;  ///< It has been clear of the line.
  };

  struct Path {
    Object object;  ///< As it was last seen.
    PointF feet;
    Duration seen{};
    Duration inSight{};                       ///< In all, since it was confirmed.
    bool confirmed = false;                   ///< At any time.
    std::map<std::string, Passage> passages;  ///< By the line's name.
  };

  bool counts(const Object& object) const;
  void follow(const Object& object, const Mapping& mapping, Duration elapsed);
  Duration memoryOf(const Path& path) const;
  void updateZone(Rule& zone, const Path& path, float margin, Duration sinceSeen);
  void updateLine(Rule& line, Path& path, PointF from, float margin);
  void countCrossing(Rule& line, Path& path);
  void leaveZones(const Path& path);
  void end(Path& path);

  CounterOptions options_;
  std::vector<Rule> rules_;
  std::map<TrackId, Path> paths_;
  std::vector<Event> events_;
  Duration now_{};
};

}  // namespace spot::zones
