// SPDX-License-Identifier: LGPL-2.1-or-later
/* The objects and zones metas as bytes, for unixfdsink and its like. Particles are left out. */
#include "gstspotprivate.h"
#include "gstspotzonesmeta.h"

#if GST_CHECK_VERSION(1, 24, 0)

#define VERSION 4

/* Each _TYPE is a GVariant type. The name without it is the format that reads and writes one.
 * g_variant_iter_loop() cannot take "^&ay" in a tuple, as it frees the borrowed string. */
#define POINT "(dd)"
#define BOX "(dddd)"
#define COVERAGE "(^&ayttda" BOX ")"
#define COVERAGE_TYPE "(ayttda" BOX ")"
#define OBJECT "(" BOX "^&ayduiuudda" POINT "u^&ay)"
#define OBJECT_TYPE "(" BOX "ayduiuudda" POINT "uay)"
#define OBJECTS_META "(iibba" COVERAGE_TYPE "a" OBJECT_TYPE BOX ")"

#define TALLY "(^&aytt)"
#define TALLY_TYPE "(aytt)"
#define OCCUPANT "(@" OBJECT_TYPE "t)"
#define OCCUPANT_TYPE "(" OBJECT_TYPE "t)"
#define RULE "(^&aya" POINT "a" TALLY_TYPE "a" OCCUPANT_TYPE ")"
#define RULE_TYPE "(aya" POINT "a" TALLY_TYPE "a" OCCUPANT_TYPE ")"
#define EVENT "(u^&ay@" OBJECT_TYPE "ut)"
#define EVENT_TYPE "(uay" OBJECT_TYPE "ut)"
#define ZONES_META "(iia" RULE_TYPE "a" EVENT_TYPE ")"

#define ARRAY_OF(type) G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" type))

static const gchar* text_of(GQuark quark) { return quark ? g_quark_to_string(quark) : ""; }
static GQuark quark_of(const gchar* text) { return *text ? g_quark_from_string(text) : 0; }

/* Takes a floating @value. */
static gboolean write_variant(GVariant* value, GstByteArrayInterface* data, guint8* version) {
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  *version = VERSION;
  return gst_byte_array_interface_append_data(data, g_variant_get_data(owned),
                                              g_variant_get_size(owned));
}

static GVariant* read_variant(const gchar* type, const guint8* data, gsize size) {
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

static GVariant* object_to_variant(const GstSpotObject* o) {
  GVariantBuilder landmarks = ARRAY_OF(POINT);
  for (guint i = 0; o->has_landmarks && i < GST_SPOT_N_LANDMARKS; i++)
    g_variant_builder_add(&landmarks, POINT, o->landmarks[i].x, o->landmarks[i].y);
  return g_variant_new(OBJECT, o->box.x, o->box.y, o->box.width, o->box.height, text_of(o->label),
                       o->confidence, o->id, o->parent, o->state, o->origin, o->weight,
                       o->box_error, &landmarks, o->person, text_of(o->name));
}

static GstSpotObject object_from_variant(GVariant* value) {
  gdouble x, y, width, height, confidence, weight, box_error;
  guint32 id, state, origin, person;
  gint parent;
  const gchar *label, *name;
  g_autoptr(GVariantIter) landmarks = NULL;
  g_variant_get(value, OBJECT, &x, &y, &width, &height, &label, &confidence, &id, &parent, &state,
                &origin, &weight, &box_error, &landmarks, &person, &name);
  GstSpotObject object = {.box = {x, y, width, height},
                          .label = g_quark_from_string(label),
                          .confidence = confidence,
                          .id = id,
                          .parent = parent,
                          .state = MIN(state, GST_SPOT_STATE_LOST),
                          .origin = MIN(origin, GST_SPOT_ORIGIN_IMPORTED),
                          .weight = weight,
                          .box_error = box_error,
                          .person = person,
                          .name = quark_of(name)};
  object.has_landmarks = g_variant_iter_n_children(landmarks) == GST_SPOT_N_LANDMARKS;
  for (guint i = 0; object.has_landmarks && g_variant_iter_next(landmarks, POINT, &x, &y); i++)
    object.landmarks[i] = (GstSpotPoint){x, y};
  return object;
}

gboolean gst_spot_objects_meta_serialize(const GstMeta* base, GstByteArrayInterface* data,
                                         guint8* version) {
  const GstSpotObjectsMeta* meta = (const GstSpotObjectsMeta*)base;
  GVariantBuilder coverage = ARRAY_OF(COVERAGE_TYPE);
  for (guint i = 0; i < meta->coverage->len; i++) {
    const GstSpotCoverage c = g_array_index(meta->coverage, GstSpotCoverage, i);
    GVariantBuilder areas = ARRAY_OF(BOX);
    for (guint j = 0; j < c.areas->len; j++) {
      const GstSpotBox box = g_array_index(c.areas, GstSpotBox, j);
      g_variant_builder_add(&areas, BOX, box.x, box.y, box.width, box.height);
    }
    g_variant_builder_add(&coverage, COVERAGE, text_of(c.label), c.lag, c.period, c.min_size,
                          &areas);
  }
  GVariantBuilder objects = ARRAY_OF(OBJECT_TYPE);
  for (guint i = 0; i < meta->objects->len; i++)
    g_variant_builder_add_value(&objects,
                                object_to_variant(&g_array_index(meta->objects, GstSpotObject, i)));
  const GstSpotBox crop = meta->crop;
  return write_variant(
      g_variant_new(OBJECTS_META, meta->width, meta->height, meta->cut, meta->gradual, &coverage,
                    &objects, crop.x, crop.y, crop.width, crop.height),
      data, version);
}

GstMeta* gst_spot_objects_meta_deserialize(G_GNUC_UNUSED const GstMetaInfo* info, GstBuffer* buffer,
                                           const guint8* data, gsize size, guint8 version) {
  if (version != VERSION)
    return NULL;
  g_autoptr(GVariant) record = read_variant(OBJECTS_META, data, size);
  g_autoptr(GVariantIter) coverage = NULL;
  g_autoptr(GVariantIter) objects = NULL;
  GstSpotObjectsMeta* meta = gst_buffer_add_spot_objects_meta(buffer, 0, 0);
  gdouble x, y, width, height;
  g_variant_get(record, OBJECTS_META, &meta->width, &meta->height, &meta->cut, &meta->gradual,
                &coverage, &objects, &x, &y, &width, &height);
  meta->crop = (GstSpotBox){x, y, width, height};

  const gchar* label;
  gdouble min_size;
  guint64 lag, period;
  GVariantIter* areas;
  while (g_variant_iter_next(coverage, COVERAGE, &label, &lag, &period, &min_size, &areas)) {
    GstSpotCoverage* entry = gst_spot_objects_meta_add_coverage(meta, quark_of(label), lag);
    entry->period = period;
    entry->min_size = min_size;
    while (g_variant_iter_next(areas, BOX, &x, &y, &width, &height)) {
      const GstSpotBox box = {x, y, width, height};
      g_array_append_val(entry->areas, box);
    }
    g_variant_iter_free(areas);
  }
  GVariant* value;
  while (g_variant_iter_loop(objects, "@" OBJECT_TYPE, &value)) {
    const GstSpotObject object = object_from_variant(value);
    g_array_append_val(meta->objects, object);
  }
  return &meta->meta;
}

static GVariant* rule_to_variant(const GstSpotRule* rule) {
  GVariantBuilder points = ARRAY_OF(POINT);
  for (guint i = 0; i < rule->points->len; i++) {
    const GstSpotPoint point = g_array_index(rule->points, GstSpotPoint, i);
    g_variant_builder_add(&points, POINT, point.x, point.y);
  }
  GVariantBuilder tallies = ARRAY_OF(TALLY_TYPE);
  for (guint i = 0; i < rule->tallies->len; i++) {
    const GstSpotTally* tally = &g_array_index(rule->tallies, GstSpotTally, i);
    g_variant_builder_add(&tallies, TALLY, text_of(tally->label), tally->n_in, tally->n_out);
  }
  GVariantBuilder occupants = ARRAY_OF(OCCUPANT_TYPE);
  for (guint i = 0; i < rule->occupants->len; i++) {
    const GstSpotOccupant* occupant = &g_array_index(rule->occupants, GstSpotOccupant, i);
    g_variant_builder_add(&occupants, OCCUPANT, object_to_variant(&occupant->object),
                          occupant->dwell);
  }
  return g_variant_new(RULE, text_of(rule->name), &points, &tallies, &occupants);
}

static void add_rule_from_variant(GstSpotZonesMeta* meta, GVariant* value) {
  const gchar* text;
  g_autoptr(GVariantIter) points = NULL;
  g_autoptr(GVariantIter) tallies = NULL;
  g_autoptr(GVariantIter) occupants = NULL;
  g_variant_get(value, RULE, &text, &points, &tallies, &occupants);
  const GstSpotRule* rule = gst_spot_zones_meta_add_rule(meta, quark_of(text));
  gdouble x, y;
  while (g_variant_iter_next(points, POINT, &x, &y)) {
    const GstSpotPoint point = {x, y};
    g_array_append_val(rule->points, point);
  }
  GstSpotTally tally = {0};
  while (g_variant_iter_next(tallies, TALLY, &text, &tally.n_in, &tally.n_out)) {
    tally.label = quark_of(text);
    g_array_append_val(rule->tallies, tally);
  }
  GstSpotOccupant occupant = {0};
  GVariant* object;
  while (g_variant_iter_loop(occupants, OCCUPANT, &object, &occupant.dwell)) {
    occupant.object = object_from_variant(object);
    g_array_append_val(rule->occupants, occupant);
  }
}

gboolean gst_spot_zones_meta_serialize(const GstMeta* base, GstByteArrayInterface* data,
                                       guint8* version) {
  const GstSpotZonesMeta* meta = (const GstSpotZonesMeta*)base;
  GVariantBuilder rules = ARRAY_OF(RULE_TYPE);
  for (guint i = 0; i < meta->rules->len; i++)
    g_variant_builder_add_value(&rules,
                                rule_to_variant(&g_array_index(meta->rules, GstSpotRule, i)));
  GVariantBuilder events = ARRAY_OF(EVENT_TYPE);
  for (guint i = 0; i < meta->events->len; i++) {
    const GstSpotZoneEvent* event = &g_array_index(meta->events, GstSpotZoneEvent, i);
    g_variant_builder_add(&events, EVENT, event->type, text_of(event->name),
                          object_to_variant(&event->object), event->direction, event->dwell);
  }
  return write_variant(g_variant_new(ZONES_META, meta->width, meta->height, &rules, &events), data,
                       version);
}

GstMeta* gst_spot_zones_meta_deserialize(G_GNUC_UNUSED const GstMetaInfo* info, GstBuffer* buffer,
                                         const guint8* data, gsize size, guint8 version) {
  if (version != VERSION)
    return NULL;
  g_autoptr(GVariant) record = read_variant(ZONES_META, data, size);
  g_autoptr(GVariantIter) rules = NULL;
  g_autoptr(GVariantIter) events = NULL;
  GstSpotZonesMeta* meta = gst_buffer_add_spot_zones_meta(buffer, 0, 0);
  g_variant_get(record, ZONES_META, &meta->width, &meta->height, &rules, &events);

  GVariant* value;
  while (g_variant_iter_loop(rules, "@" RULE_TYPE, &value))
    add_rule_from_variant(meta, value);
  guint32 type, direction;
  const gchar* name;
  guint64 dwell;
  while (g_variant_iter_next(events, EVENT, &type, &name, &value, &direction, &dwell)) {
    const GstSpotZoneEvent event = {.type = MIN(type, GST_SPOT_ZONE_EVENT_CROSS),
                                    .name = quark_of(name),
                                    .object = object_from_variant(value),
                                    .direction = MIN(direction, GST_SPOT_DIRECTION_OUT),
                                    .dwell = dwell};
    g_array_append_val(meta->events, event);
    g_variant_unref(value);
  }
  return &meta->meta;
}

#endif
