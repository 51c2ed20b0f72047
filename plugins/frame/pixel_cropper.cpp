// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/pixel_cropper.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/error.h"
#include "base/map_frame.h"
#include "image/prefetch.h"
#include "image/sample_layout.h"

namespace spot::plugin {
namespace {

/// The bytes that the first `pixels` of a row take in `plane`, and so where the next begins.
int bytesOf(const GstVideoFormatInfo& format, int plane, int pixels) {
  int bytes = 0;
  for (guint c = 0; c < format.n_components; ++c) {
    if (int(format.plane[c]) == plane)
      bytes =
          std::max(bytes, GST_VIDEO_SUB_SCALE(format.w_sub[c], pixels) * format.pixel_stride[c]);
  }
  return bytes;
}

void copyPlanes(const MappedFrame& from, const Box& stored, const MappedFrame& to) {
  const GstVideoFormatInfo& format = *from.info.finfo;
  for (int plane = 0; plane < int(format.n_planes); ++plane) {
    gint components[GST_VIDEO_MAX_COMPONENTS];
    gst_video_format_info_component(&format, plane, components);
    // Only a crop meta can put the corner off the grid. Samples that share a plane stay together.
    const guint shift = format.w_sub[components[components[1] < 0 ? 0 : 1]];
    const int left = bytesOf(format, plane, stored.x >> shift << shift);
    const int top = stored.y >> format.h_sub[components[0]];
    const int bytes = bytesOf(format, plane, stored.width);
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&to, components[0]); ++y)
      std::memcpy(to.row(plane, y), from.row(plane, top + y) + left, bytes);
  }
}

/// Whole groups of six pixels would make a slow pan judder, so the 10-bit fields are shifted.
void copyV210(const MappedFrame& from, const Box& stored, const MappedFrame& to) {
  constexpr int kRowsAhead = 3;  // A frame that was held is out of the caches.
  constexpr std::uint32_t kFields = (1U << 30) - 1;
  const auto wordsOf = [](int pixels) { return (pixels + 5) / 6 * 4; };
  const int first = v210Field(1, stored.x / 2);
  const int shift = first % 3 * 10;
  const int words = std::min(wordsOf(stored.width), wordsOf(from.info.width) - first / 3);
  for (int y = 0; y < stored.height; ++y) {
    if (y + kRowsAhead < stored.height)
      prefetch(from.row(0, stored.y + y + kRowsAhead) + first / 3 * 4, 4 * words);
    const std::uint8_t* in = from.row(0, stored.y + y) + first / 3 * 4;
    std::uint8_t* out = to.row(0, y);
    const auto write = [&](int word, std::uint32_t next) {
      GST_WRITE_UINT32_LE(out + 4 * word, ((GST_READ_UINT32_LE(in + 4 * word) & kFields) >> shift |
                                           next << (30 - shift)) &
                                              kFields);
    };
    for (int word = 0; word < words - 1; ++word)
      write(word, GST_READ_UINT32_LE(in + 4 * word + 4));
    const bool more = first / 3 + words < wordsOf(from.info.width);
    write(words - 1, more ? GST_READ_UINT32_LE(in + 4 * words) : 0);
  }
}

}  // namespace

Size PixelCropper::gridOf(const GstVideoInfo& info) {
  return {1 << info.finfo->w_sub[1], (GST_VIDEO_INFO_IS_INTERLACED(&info) ? 2 : 1)
                                         << info.finfo->h_sub[1]};
}

PixelCropper::PixelCropper(GstCaps* output) : pool_(gst_video_buffer_pool_new()) {
  gst_video_info_from_caps(&output_.info, output);
  GstStructure* config = gst_buffer_pool_get_config(pool_.get());
  gst_buffer_pool_config_set_params(config, output, output_.info.size, 0, 0);
  if (!gst_buffer_pool_set_config(pool_.get(), config) ||
      !gst_buffer_pool_set_active(pool_.get(), TRUE))
    throw Error(Error::Kind::Stream, "The cropped frames cannot be allocated. Check the caps.");
}

BufferPtr PixelCropper::crop(GstBuffer* input, const VideoFormat& format, const Box& window) const {
  GstBuffer* acquired = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &acquired, nullptr) != GST_FLOW_OK)
    throw std::bad_alloc();
  BufferPtr output(acquired);
  gst_buffer_copy_into(acquired, input,
                       GstBufferCopyFlags(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);

  const Frame layout = format.describe(input);
  const Box stored{layout.crop.x + window.x, layout.crop.y + window.y, window.width, window.height};
  if (intersection(stored, layout.crop) != stored)
    throw Error(Error::Kind::Stream, "A frame is smaller than its window. Check the caps.");
  const MappedFrame from(format.info, input, GST_MAP_READ);
  const MappedFrame to(output_.info, acquired, GST_MAP_WRITE);
  (layout.storage == Storage::V210 ? copyV210 : copyPlanes)(from, stored, to);
  return output;
}

}  // namespace spot::plugin
