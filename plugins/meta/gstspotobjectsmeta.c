// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gstspotobjectsmeta.h"

#include <math.h>

#include "gstspotplacement.h"
#include "gstspotprivate.h"

static void place(GstSpotObjectsMeta* meta, const GstSpotPlacement* to) {
  meta->width = to->width;
  meta->height = to->height;
  for (guint i = 0; i < meta->objects->len; i++)
    gst_spot_place_object(to, &g_array_index(meta->objects, GstSpotObject, i));
  for (guint i = 0; i < meta->coverage->len; i++) {
    GstSpotCoverage* coverage = &g_array_index(meta->coverage, GstSpotCoverage, i);
    coverage->min_size *= sqrtf(fabsf(gst_spot_placement_get_determinant(to)));
    for (guint j = 0; j < coverage->areas->len; j++) {
      GstSpotBox* box = &g_array_index(coverage->areas, GstSpotBox, j);
      *box = gst_spot_place_box(to, *box);
    }
  }
  gst_spot_place_points(to, meta->particles);
}

static gboolean objects_meta_transform(GstBuffer* buffer, GstMeta* from,
                                       G_GNUC_UNUSED GstBuffer* source, GQuark type,
                                       gpointer data) {
  const GstSpotObjectsMeta* meta = (GstSpotObjectsMeta*)from;
  const gboolean moves = !GST_META_TRANSFORM_IS_COPY(type);
  GstSpotPlacement placement;
  if (moves && !gst_spot_placement_init(&placement, meta->width, meta->height, type, data))
    return FALSE;

  /* A mixer brings several records to one frame, and none of them describes all of it. */
  GstSpotObjectsMeta* other = gst_buffer_get_spot_objects_meta(buffer);
  if (other && moves) {
    place(other, &(GstSpotPlacement){0});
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
  if (moves)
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

const GstMetaInfo* gst_spot_objects_meta_get_info(void) {
  static gsize info = 0;
  if (g_once_init_enter(&info)) {
    g_once_init_leave(
        &info, (gsize)gst_spot_register_serialized_meta(
                   GST_SPOT_OBJECTS_META_API_TYPE, "GstSpotObjectsMeta", sizeof(GstSpotObjectsMeta),
                   objects_meta_init, objects_meta_free, objects_meta_transform,
                   gst_spot_objects_meta_serialize, gst_spot_objects_meta_deserialize));
  }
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
