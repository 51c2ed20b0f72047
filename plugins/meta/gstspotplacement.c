// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gstspotplacement.h"

#include <gst/video/video.h>

static gdouble display_aspect(const GstVideoInfo* info) {
  return (gdouble)info->width * info->par_n / ((gdouble)info->height * info->par_d);
}

/* A scaler that changes the display aspect adds borders, or stretches, and does not say which. A
 * change that rounding the size explains is neither. */
static GstSpotPlacement scale_placement(gint width, gint height,
                                        const GstVideoMetaTransform* scale) {
  const GstVideoInfo* in = scale->in_info;
  const GstVideoInfo* out = scale->out_info;
  const gdouble change = display_aspect(out) / display_aspect(in) - 1;
  if (width != in->width || height != in->height ||
      ABS(change) > 2.0 / MIN(out->width, out->height))
    return (GstSpotPlacement){0};
  return (GstSpotPlacement){out->width, out->height, .xx = (gfloat)out->width / in->width,
                            .yy = (gfloat)out->height / in->height};
}

#if GST_CHECK_VERSION(1, 28, 0)
static GstSpotPlacement matrix_placement(gint width, gint height,
                                         const GstVideoMetaTransformMatrix* by) {
  const gfloat(*m)[3] = by->matrix;
  const gboolean upright = (m[0][1] == 0 && m[1][0] == 0) || (m[0][0] == 0 && m[1][1] == 0);
  if (width != by->in_info->width || height != by->in_info->height || !upright || m[2][0] != 0 ||
      m[2][1] != 0)
    return (GstSpotPlacement){0};
  /* The matrix mirrors pixel indices, and our edges lie between pixels. */
  const GstVideoRectangle in = by->in_rectangle;
  return (GstSpotPlacement){
      by->out_info->width,
      by->out_info->height,
      m[0][0],
      m[0][1],
      m[0][2] + (m[0][0] + m[0][1] < 0) + by->out_rectangle.x - m[0][0] * in.x - m[0][1] * in.y,
      m[1][0],
      m[1][1],
      m[1][2] + (m[1][0] + m[1][1] < 0) + by->out_rectangle.y - m[1][0] * in.x - m[1][1] * in.y};
}
#endif

gboolean gst_spot_placement_init(GstSpotPlacement* placement, gint width, gint height, GQuark type,
                                 gpointer data) {
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type))
    *placement = scale_placement(width, height, data);
#if GST_CHECK_VERSION(1, 28, 0)
  else if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type))
    *placement = matrix_placement(width, height, data);
#endif
  else
    return FALSE;
  return TRUE;
}

gfloat gst_spot_placement_get_determinant(const GstSpotPlacement* placement) {
  return placement->xx * placement->yy - placement->xy * placement->yx;
}

static GstSpotPoint place_point(const GstSpotPlacement* to, gfloat x, gfloat y) {
  return (GstSpotPoint){to->xx * x + to->xy * y + to->x0, to->yx * x + to->yy * y + to->y0};
}

GstSpotBox gst_spot_place_box(const GstSpotPlacement* to, GstSpotBox box) {
  const GstSpotPoint a = place_point(to, box.x, box.y);
  const GstSpotPoint b = place_point(to, box.x + box.width, box.y + box.height);
  const gfloat left = CLAMP(MIN(a.x, b.x), 0, to->width);
  const gfloat top = CLAMP(MIN(a.y, b.y), 0, to->height);
  return (GstSpotBox){left, top, CLAMP(MAX(a.x, b.x), 0, to->width) - left,
                      CLAMP(MAX(a.y, b.y), 0, to->height) - top};
}

void gst_spot_place_points(const GstSpotPlacement* to, GArray* points) {
  for (guint i = 0; i < points->len; i++) {
    GstSpotPoint* point = &g_array_index(points, GstSpotPoint, i);
    *point = place_point(to, point->x, point->y);
  }
}

void gst_spot_place_object(const GstSpotPlacement* to, GstSpotObject* object) {
  object->box = gst_spot_place_box(to, object->box);
  for (guint i = 0; object->has_landmarks && i < GST_SPOT_N_LANDMARKS; i++)
    object->landmarks[i] = place_point(to, object->landmarks[i].x, object->landmarks[i].y);
}
