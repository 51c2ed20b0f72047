// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <optional>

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
    redaction::MaskOptions masks;
    redaction::ConcealStyle style;
  };

  /// Frames go out through `element`.
  explicit Hiding(VideoElement& element) : element_(element) {}

  void configure(Options options) { options_ = std::move(options); }
  /// Forgets who was spared, as ids start again.
  void start() { redactor_ = {}; }
  void submit(VideoBuffer buffer);
  void drain();
  void discard();
  size_t held() const { return held_.size(); }

 private:
  GstDebugCategory* category() const { return element_.category(); }

  bool oldestIsDue() const;
  void releaseOldest();
  void report(redaction::Shortfall shortfall);

  VideoElement& element_;
  Options options_;
  std::deque<VideoBuffer> held_;  // In step with redactor_.
  redaction::Redactor redactor_;
  redaction::Concealer concealer_;
  std::optional<Duration> lastHiddenWhole_;
};

}  // namespace spot::plugin
