// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "base/video_element.h"
#include "redaction/concealer.h"
#include "redaction/redactor.h"

namespace spot::plugin {

/// spoteffect's redaction: holds frames back, and lets none out that was not searched. All of it is
/// for the streaming thread, and may throw.
class Hiding {
 public:
  struct Options {
    Selection selection;
    Duration hold{};
    float margin = 0;
    redaction::ConcealStyle style;
    redaction::ShapeChoice shape = redaction::ShapeChoice::Auto;
  };

  /// Frames go out through `element`.
  explicit Hiding(VideoElement& element) : element_(element) {}

  void configure(Options options) { options_ = std::move(options); }
  void submit(VideoBuffer buffer, std::optional<Scene> scene);
  void drain();
  void discard();
  size_t held() const { return held_.size(); }

 private:
  GstDebugCategory* category() const { return element_.category(); }

  bool oldestIsDue() const;
  void releaseOldest();
  std::optional<redaction::Shortfall> finishSearch();
  void report(const redaction::Shortfall& shortfall);

  VideoElement& element_;
  Options options_;
  std::deque<VideoBuffer> held_;  // In step with redactor_.
  redaction::Redactor redactor_;
  redaction::Concealer concealer_;
  std::set<std::string> unanswered_;  // Labels whose search no detector would finish in this shot.
  std::optional<Duration> lastHiddenWhole_;
};

}  // namespace spot::plugin
