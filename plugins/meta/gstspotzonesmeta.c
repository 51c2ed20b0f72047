// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gstspotzonesmeta.h"

#include "gstspotplacement.h"
#include "gstspotprivate.h"

static void place_rule(GstSpotRule* rule, const GstSpotPlacement* to) {
  gst_spot_place_points(to, rule->points);
  /* A mirror swaps left and right, and a line keeps its inner side. */
  if (rule->points->len == 2 && gst_spot_placement_get_determinant(to) < 0) {
    const GstSpotPoint first = g_array_index(rule->points, GstSpotPoint, 0);
    g_array_append_val(g_array_remove_index(rule->points, 0), first);
  }
  for (guint i = 0; i < rule->occupants->len; i++)
    gst_spot_place_object(to, &g_array_index(rule->occupants, GstSpotOccupant, i).object);
}

static void place(GstSpotZonesMeta* meta, const GstSpotPlacement* to) {
  meta->width = to->width;
  meta->height = to->height;
  for (guint i = 0; i < meta->rules->len; i++)
    place_rule(&g_array_index(meta->rules, GstSpotRule, i), to);
  for (guint i = 0; i < meta->events->len; i++)
    gst_spot_place_object(to, &g_array_index(meta->events, GstSpotZoneEvent, i).object);
}

static void append_all(GArray* to, const GArray* from) {
  g_array_append_vals(to, from->data, from->len);
}

static gboolean zones_meta_transform(GstBuffer* buffer, GstMeta* from,
                                     G_GNUC_UNUSED GstBuffer* source, GQuark type, gpointer data) {
  const GstSpotZonesMeta* meta = (GstSpotZonesMeta*)from;
  const gboolean moves = !GST_META_TRANSFORM_IS_COPY(type);
  GstSpotPlacement placement;
  if (moves && !gst_spot_placement_init(&placement, meta->width, meta->height, type, data))
    return FALSE;
  /* A mixer brings the zones of several frames to one, and the first stay. */
  if (moves && gst_buffer_get_spot_zones_meta(buffer))
    return TRUE;

  GstSpotZonesMeta* copy = gst_buffer_add_spot_zones_meta(buffer, meta->width, meta->height);
  if (!copy)
    return FALSE;
  for (guint i = 0; i < meta->rules->len; i++) {
    const GstSpotRule* original = &g_array_index(meta->rules, GstSpotRule, i);
    const GstSpotRule* rule = gst_spot_zones_meta_add_rule(copy, original->name);
    append_all(rule->points, original->points);
    append_all(rule->tallies, original->tallies);
    append_all(rule->occupants, original->occupants);
  }
  append_all(copy->events, meta->events);
  if (moves)
    place(copy, &placement);
  return TRUE;
}

static void clear_rule(gpointer data) {
  const GstSpotRule* rule = data;
  g_array_unref(rule->points);
  g_array_unref(rule->tallies);
  g_array_unref(rule->occupants);
}

static gboolean zones_meta_init(GstMeta* base, G_GNUC_UNUSED gpointer params,
                                G_GNUC_UNUSED GstBuffer* buffer) {
  GstSpotZonesMeta* meta = (GstSpotZonesMeta*)base;
  *meta = (GstSpotZonesMeta){
      .meta = *base,
      .rules = g_array_new(FALSE, FALSE, sizeof(GstSpotRule)),
      .events = g_array_new(FALSE, FALSE, sizeof(GstSpotZoneEvent)),
  };
  g_array_set_clear_func(meta->rules, clear_rule);
  return TRUE;
}

static void zones_meta_free(GstMeta* base, G_GNUC_UNUSED GstBuffer* buffer) {
  const GstSpotZonesMeta* meta = (GstSpotZonesMeta*)base;
  g_array_unref(meta->rules);
  g_array_unref(meta->events);
}

GType gst_spot_zones_meta_api_get_type(void) {
  static gsize type = 0;
  if (g_once_init_enter(&type))
    g_once_init_leave(&type, gst_spot_register_placed_api("GstSpotZonesMetaAPI"));
  return type;
}

const GstMetaInfo* gst_spot_zones_meta_get_info(void) {
  static gsize info = 0;
  if (g_once_init_enter(&info)) {
    g_once_init_leave(
        &info, (gsize)gst_spot_register_serialized_meta(
                   GST_SPOT_ZONES_META_API_TYPE, "GstSpotZonesMeta", sizeof(GstSpotZonesMeta),
                   zones_meta_init, zones_meta_free, zones_meta_transform,
                   gst_spot_zones_meta_serialize, gst_spot_zones_meta_deserialize));
  }
  return (const GstMetaInfo*)info;
}

/**
 * gst_buffer_get_spot_zones_meta:
 * @buffer: a video frame
 *
 * Returns: (transfer none) (nullable): its zones and lines, or %NULL if it has none
 */
GstSpotZonesMeta* gst_buffer_get_spot_zones_meta(GstBuffer* buffer) {
  return (GstSpotZonesMeta*)gst_buffer_get_meta(buffer, GST_SPOT_ZONES_META_API_TYPE);
}

/**
 * gst_buffer_add_spot_zones_meta:
 * @buffer: a writable video frame
 * @width: its width
 * @height: its height
 *
 * Returns: (transfer none): a meta with no rule and no event
 */
GstSpotZonesMeta* gst_buffer_add_spot_zones_meta(GstBuffer* buffer, gint width, gint height) {
  GstSpotZonesMeta* meta =
      (GstSpotZonesMeta*)gst_buffer_add_meta(buffer, gst_spot_zones_meta_get_info(), NULL);
  g_return_val_if_fail(meta != NULL, NULL);
  meta->width = width;
  meta->height = height;
  return meta;
}

/**
 * gst_spot_zones_meta_add_rule:
 * @meta: a zones meta
 * @name: the name of a zone or line
 *
 * Returns: (transfer none): the new rule, with empty arrays, valid until the next is added
 */
GstSpotRule* gst_spot_zones_meta_add_rule(GstSpotZonesMeta* meta, GQuark name) {
  g_return_val_if_fail(meta != NULL, NULL);
  const GstSpotRule rule = {
      .name = name,
      .points = g_array_new(FALSE, FALSE, sizeof(GstSpotPoint)),
      .tallies = g_array_new(FALSE, FALSE, sizeof(GstSpotTally)),
      .occupants = g_array_new(FALSE, FALSE, sizeof(GstSpotOccupant)),
  };
  g_array_append_val(meta->rules, rule);
  return &g_array_index(meta->rules, GstSpotRule, meta->rules->len - 1);
}

/**
 * gst_spot_zones_meta_get_tally:
 * @meta: a zones meta
 * @name: the name of a zone or line
 * @label: (nullable): a label in lower case, or %NULL for the sum over all
 * @tally: (out caller-allocates): gets the totals
 *
 * Returns: whether there is such a zone or line
 */
gboolean gst_spot_zones_meta_get_tally(const GstSpotZonesMeta* meta, const gchar* name,
                                       const gchar* label, GstSpotTally* tally) {
  g_return_val_if_fail(meta != NULL && name != NULL && tally != NULL, FALSE);
  *tally = (GstSpotTally){.label = g_quark_try_string(label)};
  for (guint i = 0; i < meta->rules->len; i++) {
    const GstSpotRule* rule = &g_array_index(meta->rules, GstSpotRule, i);
    if (rule->name != g_quark_try_string(name))
      continue;
    for (guint j = 0; j < rule->tallies->len; j++) {
      const GstSpotTally* part = &g_array_index(rule->tallies, GstSpotTally, j);
      if (!label || part->label == tally->label) {
        tally->n_in += part->n_in;
        tally->n_out += part->n_out;
      }
    }
    return TRUE;
  }
  return FALSE;
}

/**
 * gst_spot_zones_meta_get_event:
 * @meta: a zones meta
 * @index: from 0
 * @event: (out caller-allocates): gets a copy of the event
 *
 * Returns: whether there is such an event
 */
gboolean gst_spot_zones_meta_get_event(const GstSpotZonesMeta* meta, guint index,
                                       GstSpotZoneEvent* event) {
  g_return_val_if_fail(meta != NULL && event != NULL, FALSE);
  if (index >= meta->events->len)
    return FALSE;
  *event = g_array_index(meta->events, GstSpotZoneEvent, index);
  return TRUE;
}
