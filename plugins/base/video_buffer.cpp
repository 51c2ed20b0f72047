// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/video_buffer.h"

#include <utility>

#include "base/in_place_crop.h"
#include "base/map_frame.h"
#include "base/scene_meta.h"
#include "scene/placement.h"

namespace spot::plugin {

struct VideoBuffer::Pixels {
  Pixels(BufferPtr owned, const VideoFormat& described, BufferContext& shared)
      : buffer(std::move(owned)),
        format(described),
        frame(format.describe(buffer.get())),
        context(shared) {}
  ~Pixels() { unmap(); }

  void map(GstMapFlags wanted) {
    if (access & wanted)
      return;
    unmap();
    // Without a reference of its own, so that the buffer's metas stay writable.
    const auto flags =
        GstMapFlags(wanted | GST_MAP_READ | GstMapFlags(GST_VIDEO_FRAME_MAP_FLAG_NO_REF));
    mapFrame(mapped, format.info, buffer.get(), flags);
    access = flags;
    locateChannels(mapped, frame);
  }

  void unmap() {
    picture.reset();
    if (std::exchange(access, GstMapFlags{}))
      gst_video_frame_unmap(&mapped);
  }

  BufferPtr buffer;
  VideoFormat format;
  Frame frame;
  BufferContext& context;
  GstMapFlags access{};
  GstVideoFrame mapped{};
  std::optional<Picture> picture;
};

VideoBuffer::VideoBuffer(BufferPtr buffer, const VideoFormat& format, const Timing& timing,
                         Pace pace, BufferContext& context)
    : pixels_(std::make_unique<Pixels>(BufferPtr(gst_buffer_make_writable(buffer.release())),
                                       format, context)),
      mapping_(Picture(pixels_->frame).mapping()),
      timing_(timing),
      pace_(pace) {}

VideoBuffer::~VideoBuffer() = default;
VideoBuffer::VideoBuffer(VideoBuffer&&) noexcept = default;
VideoBuffer& VideoBuffer::operator=(VideoBuffer&&) noexcept = default;

GstBuffer* VideoBuffer::get() const { return pixels_->buffer.get(); }

const VideoFormat& VideoBuffer::format() const { return pixels_->format; }

BufferPtr VideoBuffer::release() && {
  pixels_->unmap();
  return std::move(pixels_->buffer);
}

const Picture& VideoBuffer::picture() {
  Pixels& pixels = *pixels_;
  pixels.map(GST_MAP_READ);
  if (!pixels.picture) {
    return pixels.picture.emplace(pixels.frame, [&pixels](const Picture& picture) {
      return sharedLuma(pixels.buffer.get(), picture, pixels.context.lumaPool);
    });
  }
  return *pixels.picture;
}

const Frame& VideoBuffer::writablePixels() {
  pixels_->map(GST_MAP_WRITE);
  pixels_->picture.reset();
  forgetSharedLuma(get());
  return pixels_->frame;
}

std::optional<Scene> VideoBuffer::scene() const {
  std::optional<Scene> scene = readScene(get());
  if (!scene)
    return std::nullopt;
  if (scene->size != size()) {
    const auto move = inPlaceCrop(*this, scene->size);
    if (!move)
      return std::nullopt;
    moveScene(*scene, size(), move);
  }
  clipScene(*scene);
  return scene;
}

void VideoBuffer::setScene(Scene scene) {
  scene.size = size();
  AnalyticsWriter::remove(get());
  writeScene(get(), std::move(scene));
  pixels_->context.analytics.write(get(), timing_.runningTime.value_or(timing_.time));
}

Scene VideoBuffer::pictureScene() const {
  Scene scene = this->scene().value_or(Scene{});
  moveScene(scene, mapping_.pictureSize(),
            [&](const BoxF& box) { return mapping_.toPicture(box); });
  return scene;
}

void VideoBuffer::setPictureScene(Scene scene) {
  moveScene(scene, size(), [&](const BoxF& box) { return mapping_.toFrame(box); });
  setScene(std::move(scene));
}

std::vector<Object> VideoBuffer::foreignObjects() const {
  Scene foreign;
  foreign.objects = readForeignObjects(get());
  moveScene(foreign, mapping_.pictureSize(),
            [&](const BoxF& box) { return mapping_.toPicture(box); });
  clipScene(foreign);
  return std::move(foreign.objects);
}

std::optional<background::Motion> VideoBuffer::motion() const { return readMotion(get()); }

void VideoBuffer::setMotion(const std::optional<background::Motion>& motion) {
  writeMotion(get(), motion);
}

}  // namespace spot::plugin
