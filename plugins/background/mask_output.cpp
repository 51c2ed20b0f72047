// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/mask_output.h"

#include <cstring>

#include "base/scene_meta.h"

namespace spot::plugin {
namespace {

/// Undoes the picture's turn and stretch.
void paint(LumaPlane mask, const Mapping& mapping, Plane<std::uint8_t> out) {
  for (int y = 0; y < out.height; ++y) {
    for (int x = 0; x < out.width; ++x) {
      const PointF point = mapping.toPicture(PointF{float(x) + 0.5F, float(y) + 0.5F});
      out.at(x, y) = mask.at(std::clamp(int(point.x), 0, mask.width - 1),
                             std::clamp(int(point.y), 0, mask.height - 1));
    }
  }
}

}  // namespace

CapsPtr MaskOutput::transformCaps(GstPadDirection direction, GstCaps* caps) {
  CapsPtr result(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    GstStructure* structure = gst_structure_copy(gst_caps_get_structure(caps, i));
    gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", nullptr);
    if (direction == GST_PAD_SINK)
      gst_structure_set(structure, "format", G_TYPE_STRING, "GRAY8", nullptr);
    result.reset(gst_caps_merge_structure(result.release(), structure));
  }
  return result;
}

BufferPtr MaskOutput::draw(const VideoBuffer& frame, const GstVideoInfo& input) {
  const std::optional<background::Motion> motion = frame.motion();
  if (motion)
    last_ = *motion;
  const LumaPlane mask = last_.mask;
  const Size size{input.width, input.height};
  const int stride = GST_ROUND_UP_4(size.width);
  const gsize bytes = gsize(stride) * size.height;

  BufferPtr buffer;
  if (frame.mapping().identity() && mask.size() == size && mask.stride == stride) {
    using Storage = std::shared_ptr<const void>;
    buffer.reset(gst_buffer_new_wrapped_full(
        GST_MEMORY_FLAG_READONLY, const_cast<std::uint8_t*>(mask.data), bytes, 0, bytes,
        new Storage(last_.storage), [](gpointer kept) { delete static_cast<Storage*>(kept); }));
  } else {
    const Plane<std::uint8_t> out{static_cast<std::uint8_t*>(g_malloc0(bytes)), size.width,
                                  size.height, stride};
    buffer.reset(gst_buffer_new_wrapped(out.data, bytes));
    if (frame.mapping().identity() && mask.size() == size) {
      for (int y = 0; y < size.height; ++y)
        std::memcpy(out.row(y), mask.row(y), size.width);
    } else if (mask.size() == frame.mapping().pictureSize()) {
      paint(mask, frame.mapping(), out.part(intersection(Box::of(size), Box::of(frame.size()))));
    }
  }

  gst_buffer_copy_into(buffer.get(), frame.get(),
                       GstBufferCopyFlags(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);
  writeMotion(buffer.get(), motion);
  if (std::optional<Scene> scene = frame.scene())
    writeScene(buffer.get(), std::move(*scene));
  return buffer;
}

}  // namespace spot::plugin
