// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "frame/cropping.h"
#include "frame/plan_file.h"
#include "framing/planner.h"

namespace spot::plugin {

enum class Pass { Single, First, Second };

/// spotframe's input: finds each frame's window, and hands both on. All of it is for the streaming
/// thread, and may throw.
class Planning {
 public:
  struct Options {
    Pass pass = Pass::Single;
    Duration lookAhead{};
    std::string plan;
  };

  Planning(VideoElement& element, Cropping& cropping, Options options);

  /// The longest that it holds a frame.
  Duration delay() const { return options_.pass == Pass::Single ? options_.lookAhead : Duration{}; }
  size_t held() const { return held_.size(); }

  void submit(VideoBuffer buffer, const Selection& selection);
  void drain();
  /// After drain(): the window cuts.
  void startShot();
  void discard();

 private:
  GstDebugCategory* category() const { return element_.category(); }

  void plan(VideoBuffer buffer, const Scene& scene, const Selection& selection);
  bool oldestIsDue(Duration frameDuration) const;
  void placeOldest(bool complete);
  void follow(VideoBuffer buffer);
  void warnOfNoSubjects(const VideoBuffer& buffer, const Selection& selection);
  void warnOnce(const std::string& text);

  VideoElement& element_;
  Cropping& cropping_;
  Options options_;
  std::unique_ptr<framing::Planner> planner_;  // Of the shot, from its first frame.
  std::deque<VideoBuffer> held_;               // In a single pass, in step with planner_.
  std::unique_ptr<PlanWriter> writer_;
  std::unique_ptr<PlanReader> reader_;
  std::optional<PointF> followed_;  // The last centre that reader_ gave.
  bool warned_ = false;
};

}  // namespace spot::plugin
