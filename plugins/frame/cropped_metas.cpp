// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/cropped_metas.h"

#include <gst/video/video.h>

#include <string_view>

#include "base/analytics_meta.h"
#include "base/owned.h"
#include "base/region_metas.h"
#include "base/scene_meta.h"
#include "base/zones_meta.h"
#include "framing/window.h"

namespace spot::plugin {
namespace {

bool holdsForAnyWindow(GType api) {
  // Some releases give these no tags.
  const std::string_view name = g_type_name(api);
  if (name.starts_with("GstAnalytics") || name.starts_with("GstTensor"))
    return false;
  for (const gchar* const* tags = gst_meta_api_type_get_tags(api); tags && *tags; ++tags) {
    const std::string_view tag = *tags;
    if (tag != GST_META_TAG_VIDEO_STR && tag != GST_META_TAG_VIDEO_COLORSPACE_STR)
      return false;
  }
  return true;
}

/// Null if nothing of `box` is in the window.
GstVideoRegionOfInterestMeta* addRegion(GQuark type, const Box& box, const Box& window,
                                        GstBuffer* output) {
  const Box part = intersection(box, window);
  return part.empty()
             ? nullptr
             : gst_buffer_add_video_region_of_interest_meta_id(
                   output, type, part.x - window.x, part.y - window.y, part.width, part.height);
}

void moveRegion(const GstVideoRegionOfInterestMeta& region, const Box& window, GstBuffer* output) {
  const BoxF box{float(gint(region.x)), float(gint(region.y)), float(region.w), float(region.h)};
  GstVideoRegionOfInterestMeta* moved =
      addRegion(region.roi_type, rounded(intersection(box, toFloat(window))), window, output);
  if (!moved)
    return;
  moved->id = region.id;
  moved->parent_id = region.parent_id;
  for (const GList* param = region.params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(moved,
                                                gst_structure_copy(GST_STRUCTURE(param->data)));
}

void moveComposition(GstVideoOverlayComposition* composition, const Box& window,
                     GstBuffer* output) {
  const MiniObjectPtr<GstVideoOverlayComposition> moved(gst_video_overlay_composition_new(nullptr));
  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); ++i) {
    const MiniObjectPtr<GstVideoOverlayRectangle> rectangle(gst_video_overlay_rectangle_copy(
        gst_video_overlay_composition_get_rectangle(composition, i)));
    gint x = 0, y = 0;
    guint width = 0, height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle.get(), &x, &y, &width, &height);
    if (intersection({x, y, int(width), int(height)}, window).empty())
      continue;
    gst_video_overlay_rectangle_set_render_rectangle(rectangle.get(), x - window.x, y - window.y,
                                                     width, height);
    gst_video_overlay_composition_add_rectangle(moved.get(), rectangle.get());
  }
  if (gst_video_overlay_composition_n_rectangles(moved.get()) > 0)
    gst_buffer_add_video_overlay_composition_meta(output, moved.get());
}

/// The entries of an analytics meta cannot be moved, so another detector's go on as regions.
void moveDetections(GstBuffer* input, const Box& window, GstBuffer* output) {
  for (const Object& object : readForeignAnalytics(input)) {
    if (auto* region = addRegion(g_quark_from_string(object.label.c_str()), rounded(object.box),
                                 window, output)) {
      gst_video_region_of_interest_meta_add_param(
          region, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE,
                                    gdouble(object.confidence), nullptr));
    }
  }
}

/// Counts and events hold for the whole frame, whatever the window shows.
void moveZones(const VideoBuffer& frame, const Box& window, GstBuffer* output) {
  std::optional<zones::Report> report = readZones(frame);
  if (!report)
    return;
  const Size size = report->size == frame.size() ? Size{window.width, window.height} : Size{};
  zones::moveReport(*report, size, [&](const BoxF& box) { return framing::inWindow(box, window); });
  writeZones(output, *report);
}

}  // namespace

void cropMetas(const VideoBuffer& frame, const Box& window, GstBuffer* output) {
  moveZones(frame, window, output);
  GstBuffer* input = frame.get();
  removeDerivedRegions(input, readScene(input).value_or(Scene{}).objects);
  if (!gst_buffer_get_meta(input, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
    moveDetections(input, window, output);
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(input, &state)) {
    const GstMetaInfo& info = *meta->info;
    if (info.api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      moveRegion(*reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta), window, output);
    } else if (info.api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
      moveComposition(reinterpret_cast<GstVideoOverlayCompositionMeta*>(meta)->overlay, window,
                      output);
    } else if (info.transform_func && holdsForAnyWindow(info.api)) {
      GstMetaTransformCopy whole{FALSE, 0, gsize(-1)};
      info.transform_func(output, meta, input, _gst_meta_transform_copy, &whole);
    }
  }
}

}  // namespace spot::plugin
