// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gstspotobjectsmeta.h"

#include <math.h>

#include "gstspotprivate.h"

/* Where the boxes of one frame go in another. */
typedef struct {
  gint width;
  gint height;
  gfloat xx, xy, x0;
  gfloat yx, yy, y0;
} Placement;

static GstSpotPoint place_point(const Placement* to, gfloat x, gfloat y) {
  return (GstSpotPoint){to->xx * x + to->xy * y + to->x0, to->yx * x + to->yy * y + to->y0};
}

static GstSpotBox place_box(const Placement* to, GstSpotBox box) {
  const GstSpotPoint a = place_point(to, box.x, box.y);
  const GstSpotPoint b = place_point(to, box.x + box.width, box.y + box.height);
  const gfloat left = CLAMP(MIN(a.x, b.x), 0, to->width);
  const gfloat top = CLAMP(MIN(a.y, b.y), 0, to->height);
  return (GstSpotBox){left, top, CLAMP(MAX(a.x, b.x), 0, to->width) - left,
                      CLAMP(MAX(a.y, b.y), 0, to->height) - top};
}

static void place(GstSpotObjectsMeta* meta, const Placement* to) {
  meta->width = to->width;
  meta->height = to->height;
  for (guint i = 0; i < meta->objects->len; i++) {
    GstSpotObject* object = &g_array_index(meta->objects, GstSpotObject, i);
    object->box = place_box(to, object->box);
    for (guint j = 0; object->has_landmarks && j < GST_SPOT_N_LANDMARKS; j++)
      object->landmarks[j] = place_point(to, object->landmarks[j].x, object->landmarks[j].y);
  }
  for (guint i = 0; i < meta->coverage->len; i++) {
    GstSpotCoverage* coverage = &g_array_index(meta->coverage, GstSpotCoverage, i);
    coverage->min_size *= sqrtf(fabsf(to->xx * to->yy - to->xy * to->yx));
    for (guint j = 0; j < coverage->areas->len; j++) {
      GstSpotBox* box = &g_array_index(coverage->areas, GstSpotBox, j);
      *box = place_box(to, *box);
    }
  }
  for (guint i = 0; i < meta->particles->len; i++) {
    GstSpotPoint* point = &g_array_index(meta->particles, GstSpotPoint, i);
    *point = place_point(to, point->x, point->y);
  }
}

static gdouble display_aspect(const GstVideoInfo* info) {
  return (gdouble)info->width * info->par_n / ((gdouble)info->height * info->par_d);
}

/* A scaler that changes the display aspect adds borders, or stretches, and does not say which. A
 * change that rounding the size explains is neither. */
static Placement scale_placement(const GstSpotObjectsMeta* meta,
                                 const GstVideoMetaTransform* scale) {
  const GstVideoInfo* in = scale->in_info;
  const GstVideoInfo* out = scale->out_info;
  const gdouble change = display_aspect(out) / display_aspect(in) - 1;
  if (meta->width != in->width || meta->height != in->height ||
      ABS(change) > 2.0 / MIN(out->width, out->height))
    return (Placement){0};
  return (Placement){out->width, out->height, .xx = (gfloat)out->width / in->width,
                     .yy = (gfloat)out->height / in->height};
}

#if GST_CHECK_VERSION(1, 28, 0)
static Placement matrix_placement(const GstSpotObjectsMeta* meta,
                                  const GstVideoMetaTransformMatrix* by) {
  const gfloat(*m)[3] = by->matrix;
  const gboolean upright = (m[0][1] == 0 && m[1][0] == 0) || (m[0][0] == 0 && m[1][1] == 0);
  if (meta->width != by->in_info->width || meta->height != by->in_info->height || !upright ||
      m[2][0] != 0 || m[2][1] != 0)
    return (Placement){0};
  /* The matrix mirrors pixel indices, and our edges lie between pixels. */
  const GstVideoRectangle in = by->in_rectangle;
  return (Placement){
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

static gboolean objects_meta_transform(GstBuffer* buffer, GstMeta* from,
                                       G_GNUC_UNUSED GstBuffer* source, GQuark type,
                                       gpointer data) {
  const GstSpotObjectsMeta* meta = (GstSpotObjectsMeta*)from;
  Placement placement = {0};
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type))
    placement = scale_placement(meta, data);
#if GST_CHECK_VERSION(1, 28, 0)
  else if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type))
    placement = matrix_placement(meta, data);
#endif
  else if (!GST_META_TRANSFORM_IS_COPY(type))
    return FALSE;

  /* A mixer brings several records to one frame, and none of them describes all of it. */
  GstSpotObjectsMeta* other = gst_buffer_get_spot_objects_meta(buffer);
  if (other && !GST_META_TRANSFORM_IS_COPY(type)) {
    place(other, &(Placement){0});
    return TRUE;
  }

  GstSpotObjectsMeta* copy = gst_buffer_add_spot_objects_meta(buffer, meta->width, meta->height);
  if (!copy)
    return FALSE;
  copy->cut = meta->cut;
  copy->gradual = meta->gradual;
  copy->crop = meta->crop;
  copy->n_own_analytics = meta->n_own_analytics;
  g_array_append_vals(copy->objects, meta->objects->data, meta->objects->len);
  for (guint i = 0; i < meta->coverage->len; i++) {
    GstSpotCoverage coverage = g_array_index(meta->coverage, GstSpotCoverage, i);
    coverage.areas = g_array_copy(coverage.areas);
    g_array_append_val(copy->coverage, coverage);
  }
  g_array_append_vals(copy->particles, meta->particles->data, meta->particles->len);
  if (!GST_META_TRANSFORM_IS_COPY(type))
    place(copy, &placement);
  return TRUE;
}

static void clear_coverage(gpointer coverage) {
  g_array_unref(((GstSpotCoverage*)coverage)->areas);
}

static gboolean objects_meta_init(GstMeta* base, G_GNUC_UNUSED gpointer params,
                                  G_GNUC_UNUSED GstBuffer* buffer) {
  GstSpotObjectsMeta* meta = (GstSpotObjectsMeta*)base;
  *meta = (GstSpotObjectsMeta){
      .meta = *base,
      .objects = g_array_new(FALSE, FALSE, sizeof(GstSpotObject)),
      .coverage = g_array_new(FALSE, FALSE, sizeof(GstSpotCoverage)),
      .particles = g_array_new(FALSE, FALSE, sizeof(GstSpotPoint)),
  };
  g_array_set_clear_func(meta->coverage, clear_coverage);
  return TRUE;
}

static void objects_meta_free(GstMeta* base, G_GNUC_UNUSED GstBuffer* buffer) {
  GstSpotObjectsMeta* meta = (GstSpotObjectsMeta*)base;
  g_array_unref(meta->objects);
  g_array_unref(meta->coverage);
  g_array_unref(meta->particles);
}

GType gst_spot_objects_meta_api_get_type(void) {
  static gsize type = 0;
  if (g_once_init_enter(&type))
    g_once_init_leave(&type, gst_spot_register_placed_api("GstSpotObjectsMetaAPI"));
  return type;
}

static const GstMetaInfo* register_objects_meta(void) {
#if GST_CHECK_VERSION(1, 24, 0)
  GstMetaInfo* info = gst_meta_info_new(GST_SPOT_OBJECTS_META_API_TYPE, "GstSpotObjectsMeta",
                                        sizeof(GstSpotObjectsMeta));
  info->init_func = objects_meta_init;
  info->free_func = objects_meta_free;
  info->transform_func = objects_meta_transform;
  info->serialize_func = gst_spot_objects_meta_serialize;
  info->deserialize_func = gst_spot_objects_meta_deserialize;
  return gst_meta_info_register(info);
#else
  return gst_meta_register(GST_SPOT_OBJECTS_META_API_TYPE, "GstSpotObjectsMeta",
                           sizeof(GstSpotObjectsMeta), objects_meta_init, objects_meta_free,
                           objects_meta_transform);
#endif
}

const GstMetaInfo* gst_spot_objects_meta_get_info(void) {
  static gsize info = 0;
  if (g_once_init_enter(&info))
    g_once_init_leave(&info, (gsize)register_objects_meta());
  return (const GstMetaInfo*)info;
}

/**
 * gst_buffer_get_spot_objects_meta:
 * @buffer: a video frame
 *
 * Returns: (transfer none) (nullable): the frame's record, or %NULL if it was not analysed
 */
GstSpotObjectsMeta* gst_buffer_get_spot_objects_meta(GstBuffer* buffer) {
  return (GstSpotObjectsMeta*)gst_buffer_get_meta(buffer, GST_SPOT_OBJECTS_META_API_TYPE);
}

/**
 * gst_buffer_add_spot_objects_meta:
 * @buffer: a writable video frame
 * @width: its width
 * @height: its height
 *
 * Returns: (transfer none): an empty record
 */
GstSpotObjectsMeta* gst_buffer_add_spot_objects_meta(GstBuffer* buffer, gint width, gint height) {
  GstSpotObjectsMeta* meta =
      (GstSpotObjectsMeta*)gst_buffer_add_meta(buffer, gst_spot_objects_meta_get_info(), NULL);
  g_return_val_if_fail(meta != NULL, NULL);
  meta->width = width;
  meta->height = height;
  return meta;
}

/**
 * gst_spot_objects_meta_get_n_objects:
 * @meta: a record
 *
 * Returns: how many objects it has, in any state
 */
guint gst_spot_objects_meta_get_n_objects(const GstSpotObjectsMeta* meta) {
  g_return_val_if_fail(meta != NULL, 0);
  return meta->objects->len;
}

/**
 * gst_spot_objects_meta_get_object:
 * @meta: a record
 * @index: from 0
 * @object: (out caller-allocates): gets a copy of the object
 *
 * Returns: whether there is such an object
 */
gboolean gst_spot_objects_meta_get_object(const GstSpotObjectsMeta* meta, guint index,
                                          GstSpotObject* object) {
  g_return_val_if_fail(meta != NULL && object != NULL, FALSE);
  if (index >= meta->objects->len)
    return FALSE;
  *object = g_array_index(meta->objects, GstSpotObject, index);
  return TRUE;
}

/**
 * gst_spot_objects_meta_add_coverage:
 * @meta: a record
 * @label: what was searched for, or 0 for every label
 * @lag: 0 if the whole of this frame was searched
 *
 * Says that a search was made, without which spoteffect does not let the frame pass. Where a label
 * is given twice, it is covered only as far as both searches have come.
 *
 * Returns: (transfer none): the new entry, which has no areas yet, valid until the next is added
 */
GstSpotCoverage* gst_spot_objects_meta_add_coverage(GstSpotObjectsMeta* meta, GQuark label,
                                                    GstClockTime lag) {
  g_return_val_if_fail(meta != NULL, NULL);
  const GstSpotCoverage coverage = {
      .label = label, .lag = lag, .areas = g_array_new(FALSE, FALSE, sizeof(GstSpotBox))};
  g_array_append_val(meta->coverage, coverage);
  return &g_array_index(meta->coverage, GstSpotCoverage, meta->coverage->len - 1);
}
