// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "base/video_element.h"
#include "frame/pixel_cropper.h"
#include "frame/pointer_map.h"
#include "framing/scene_cropper.h"

namespace spot::plugin {

/// spotframe's output: cuts their windows out of frames. It is for the streaming thread unless it
/// says otherwise, and may throw.
class Cropping {
 public:
  /// Bounds memory where timestamps hardly advance.
  static constexpr size_t kMostHeld = 256;

  /// Frames go out through `element`.
  explicit Cropping(VideoElement& element) : element_(element) {}

  void negotiated(GstCaps* output) { pixels_ = std::make_unique<PixelCropper>(output); }
  void stop() { pixels_.reset(); }
  Size windowSize() const { return pixels_ ? pixels_->format().size() : Size{}; }

  /// Frames are held for as long as redaction downstream holds them. Says whether that changed.
  bool setHold(Duration hold) { return hold_.exchange(hold) != hold; }
  /// These two are for any thread.
  Duration hold() const { return hold_; }
  PointerMap& pointers() { return pointers_; }

  /// `center` is the window's, in frame coordinates.
  void submit(VideoBuffer buffer, PointF center);
  void drain();
  /// After drain(): the next frame does not continue the last.
  void startShot() { scenes_ = {}; }
  void discard();
  size_t held() const { return held_.size(); }

 private:
  GstDebugCategory* category() const { return element_.category(); }
  void releaseOldest();

  VideoElement& element_;
  std::atomic<Duration> hold_{};
  std::deque<VideoBuffer> held_;  // In step with scenes_.
  framing::SceneCropper scenes_;
  std::unique_ptr<PixelCropper> pixels_;
  BufferContext context_;
  PointerMap pointers_;
};

}  // namespace spot::plugin
