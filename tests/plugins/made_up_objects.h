// SPDX-License-Identifier: LGPL-2.1-or-later
// Made-up objects on plain video, for the elements that draw and react.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/harness.h"

namespace spot::test {

inline constexpr Size kCanvas{320, 240};
inline const std::string kGrayCanvas = videoCaps(kCanvas, "GRAY8");

inline Object faceAt(BoxF box, int id = 1) {
  return {.box = box, .label = "face", .id = TrackId(id)};
}

inline Scene sceneWith(std::vector<Object> objects,
                       std::optional<Duration> lag = Duration::zero()) {
  Scene scene;
  scene.size = kCanvas;
  scene.objects = std::move(objects);
  scene.coverage = searchedUpTo(lag);
  return scene;
}

/// A source of `caps` for a launch line. attachScenes() gives its frames their objects.
inline std::string canvasSource(const std::string& settings,
                                const std::string& caps = kGrayCanvas) {
  return "videotestsrc " + settings + " ! " + caps + " ! identity name=canvas";
}

inline void attachScenes(Pipeline& pipeline, std::function<Scene(int frame)> sceneOf) {
  pipeline.onBuffer("canvas", [sceneOf = std::move(sceneOf)](GstBuffer* buffer) {
    writeScene(buffer, sceneOf(int(GST_BUFFER_OFFSET(buffer))));
  });
}

inline int byteAt(GstBuffer* buffer, size_t offset) {
  guint8 byte = 0;
  gst_buffer_extract(buffer, offset, &byte, 1);
  return byte;
}

/// The smallest box around the pixels of a kGrayCanvas frame that are not `level`.
inline Box painted(const BufferPtr& buffer, int level = 0) {
  std::vector<guint8> pixels(kCanvas.width * kCanvas.height);
  gst_buffer_extract(buffer.get(), 0, pixels.data(), pixels.size());
  Box box;
  for (int index = 0; index < int(pixels.size()); ++index) {
    if (pixels[index] != level)
      box = hull(box, {index % kCanvas.width, index / kCanvas.width, 1, 1});
  }
  return box;
}

}  // namespace spot::test
