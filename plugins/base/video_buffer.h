// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "background/motion.h"
#include "base/analytics_meta.h"
#include "base/owned.h"
#include "base/shared_luma.h"
#include "base/timeline.h"
#include "base/video_format.h"
#include "image/picture.h"
#include "scene/scene.h"

namespace spot::plugin {

/// What an element's buffers keep from one to the next.
struct BufferContext {
  LumaPool lumaPool;
  AnalyticsWriter analytics;
};

/// One frame inside an element. Its metas are writable; its pixels are mapped only on demand, and
/// are shared with upstream unless writablePixels() is called.
class VideoBuffer {
 public:
  VideoBuffer(BufferPtr buffer, const VideoFormat& format, const Timing& timing, Pace pace,
              BufferContext& context);
  ~VideoBuffer();
  VideoBuffer(VideoBuffer&&) noexcept;
  VideoBuffer& operator=(VideoBuffer&&) noexcept;

  GstBuffer* get() const;
  /// Unmaps the buffer and gives it up.
  BufferPtr release() &&;

  const VideoFormat& format() const;
  Size size() const { return mapping_.frameSize(); }
  const Mapping& mapping() const { return mapping_; }
  const Timing& timing() const { return timing_; }
  Pace pace() const { return pace_; }

  const Picture& picture();
  /// Copies the pixels if they are shared, and ends the life of an earlier picture().
  const Frame& writablePixels();

  /// The record in frame coordinates: none if there is no meta, or its boxes are for another frame.
  std::optional<Scene> scene() const;
  void setScene(Scene scene);

  /// The record in picture coordinates, to add to: an empty one where scene() has none.
  Scene pictureScene() const;
  void setPictureScene(Scene scene);
  /// What other plugins' detectors found, in picture coordinates.
  std::vector<Object> foreignObjects() const;

  std::optional<background::Motion> motion() const;
  /// With no motion, removes any from upstream.
  void setMotion(const std::optional<background::Motion>& motion);

 private:
  struct Pixels;

  std::unique_ptr<Pixels> pixels_;
  Mapping mapping_;
  Timing timing_;
  Pace pace_;
};

}  // namespace spot::plugin
