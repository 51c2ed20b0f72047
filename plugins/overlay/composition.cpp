// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/composition.h"

#include <gst/video/video.h>

namespace spot::plugin {
namespace {

constexpr const char* kFeature = GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION;

bool takes(GstPad* sourcePad, const CapsPtr& caps) {
  const CapsPtr common(gst_pad_peer_query_caps(sourcePad, caps.get()));
  return !gst_caps_is_empty(common.get());
}

MiniObjectPtr<GstVideoOverlayRectangle> rectangleOf(const Layer& layer) {
  const auto [width, height] = layer.pixels.size();
  const size_t rowBytes = width * sizeof(std::uint32_t);
  const BufferPtr pixels(gst_buffer_new_allocate(nullptr, rowBytes * height, nullptr));
  for (int y = 0; y < height; ++y)
    gst_buffer_fill(pixels.get(), rowBytes * y, layer.pixels.row(y), rowBytes);
  gst_buffer_add_video_meta(pixels.get(), GST_VIDEO_FRAME_FLAG_NONE,
                            GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, width, height);
  MiniObjectPtr<GstVideoOverlayRectangle> rectangle(
      gst_video_overlay_rectangle_new_raw(pixels.get(), layer.x, layer.y, width, height,
                                          GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA));
  gst_video_overlay_rectangle_set_global_alpha(rectangle.get(), layer.opacity);
  return rectangle;
}

}  // namespace

bool hasCompositionFeature(const GstCaps* caps) {
  return gst_caps_features_contains(gst_caps_get_features(caps, 0), kFeature);
}

CapsPtr withCompositionFeature(const GstCaps* caps, bool wanted) {
  CapsPtr result(gst_caps_copy(caps));
  if (!gst_caps_is_any(caps)) {
    gst_caps_set_features_simple(result.get(),
                                 gst_caps_features_new(GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
                                                       wanted ? kFeature : nullptr, nullptr));
  }
  return result;
}

bool drawsCompositions(GstPad* sourcePad, const GstCaps* caps) {
  const CapsPtr featured = withCompositionFeature(caps, true);
  if (!takes(sourcePad, featured))
    return false;
  if (!takes(sourcePad, withCompositionFeature(caps, false)))
    return true;
  g_autoptr(GstQuery) query = gst_query_new_allocation(featured.get(), FALSE);
  return gst_pad_peer_query(sourcePad, query) &&
         gst_query_find_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE,
                                        nullptr);
}

void attachComposition(GstBuffer* buffer, std::span<const Layer> layers) {
  GstVideoOverlayCompositionMeta* old = gst_buffer_get_video_overlay_composition_meta(buffer);
  const MiniObjectPtr<GstVideoOverlayComposition> composition(
      old ? gst_video_overlay_composition_copy(old->overlay)
          : gst_video_overlay_composition_new(nullptr));
  if (old)
    gst_buffer_remove_meta(buffer, &old->meta);
  for (const Layer& layer : layers)
    gst_video_overlay_composition_add_rectangle(composition.get(), rectangleOf(layer).get());
  gst_buffer_add_video_overlay_composition_meta(buffer, composition.get());
}

}  // namespace spot::plugin
