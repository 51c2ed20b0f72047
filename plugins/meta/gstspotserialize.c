// SPDX-License-Identifier: LGPL-2.1-or-later
/* The objects meta as bytes, for unixfdsink and its like. Particles are left out. */
#include "gstspotobjectsmeta.h"
#include "gstspotprivate.h"

#if GST_CHECK_VERSION(1, 24, 0)

#define VERSION 4
#define POINT "(dd)"
#define BOX "(dddd)"
#define COVERAGE "(^&ayttda" BOX ")"
#define COVERAGE_TYPE "(ayttda" BOX ")"
#define OBJECT "(" BOX "^&ayduiuudda" POINT "u^&ay)"
#define OBJECT_TYPE "(" BOX "ayduiuudda" POINT "uay)"
#define RECORD "(iibba" COVERAGE_TYPE "a" OBJECT_TYPE BOX ")"

static const gchar* text_of(GQuark quark) { return quark ? g_quark_to_string(quark) : ""; }
static GQuark quark_of(const gchar* text) { return *text ? g_quark_from_string(text) : 0; }

gboolean gst_spot_objects_meta_serialize(const GstMeta* base, GstByteArrayInterface* data,
                                         guint8* version) {
  const GstSpotObjectsMeta* meta = (const GstSpotObjectsMeta*)base;
  GVariantBuilder coverage = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" COVERAGE_TYPE));
  for (guint i = 0; i < meta->coverage->len; i++) {
    const GstSpotCoverage c = g_array_index(meta->coverage, GstSpotCoverage, i);
    GVariantBuilder areas = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" BOX));
    for (guint j = 0; j < c.areas->len; j++) {
      const GstSpotBox box = g_array_index(c.areas, GstSpotBox, j);
      g_variant_builder_add(&areas, BOX, box.x, box.y, box.width, box.height);
    }
    g_variant_builder_add(&coverage, COVERAGE, text_of(c.label), c.lag, c.period, c.min_size,
                          &areas);
  }
  GVariantBuilder objects = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" OBJECT_TYPE));
  for (guint i = 0; i < meta->objects->len; i++) {
    const GstSpotObject o = g_array_index(meta->objects, GstSpotObject, i);
    GVariantBuilder landmarks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" POINT));
    for (guint j = 0; o.has_landmarks && j < GST_SPOT_N_LANDMARKS; j++)
      g_variant_builder_add(&landmarks, POINT, o.landmarks[j].x, o.landmarks[j].y);
    g_variant_builder_add(&objects, OBJECT, o.box.x, o.box.y, o.box.width, o.box.height,
                          text_of(o.label), o.confidence, o.id, o.parent, o.state, o.origin,
                          o.weight, o.box_error, &landmarks, o.person, text_of(o.name));
  }
  g_autoptr(GVariant) record = g_variant_ref_sink(
      g_variant_new(RECORD, meta->width, meta->height, meta->cut, meta->gradual, &coverage,
                    &objects, meta->crop.x, meta->crop.y, meta->crop.width, meta->crop.height));
  *version = VERSION;
  return gst_byte_array_interface_append_data(data, g_variant_get_data(record),
                                              g_variant_get_size(record));
}

GstMeta* gst_spot_objects_meta_deserialize(G_GNUC_UNUSED const GstMetaInfo* info, GstBuffer* buffer,
                                           const guint8* data, gsize size, guint8 version) {
  if (version != VERSION)
    return NULL;
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  g_autoptr(GVariant) record =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD), bytes, FALSE));
  g_autoptr(GVariantIter) coverage = NULL;
  g_autoptr(GVariantIter) objects = NULL;
  GstSpotObjectsMeta* meta = gst_buffer_add_spot_objects_meta(buffer, 0, 0);
  gdouble x, y, width, height;
  g_variant_get(record, RECORD, &meta->width, &meta->height, &meta->cut, &meta->gradual, &coverage,
                &objects, &x, &y, &width, &height);
  meta->crop = (GstSpotBox){x, y, width, height};

  const gchar* label;
  gdouble min_size, confidence, weight, box_error;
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
  guint32 id, state, origin, person;
  gint parent;
  GVariantIter* landmarks;
  const gchar* name;
  while (g_variant_iter_next(objects, OBJECT, &x, &y, &width, &height, &label, &confidence, &id,
                             &parent, &state, &origin, &weight, &box_error, &landmarks, &person,
                             &name)) {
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
    for (guint j = 0; object.has_landmarks && g_variant_iter_next(landmarks, POINT, &x, &y); j++)
      object.landmarks[j] = (GstSpotPoint){x, y};
    g_variant_iter_free(landmarks);
    g_array_append_val(meta->objects, object);
  }
  return &meta->meta;
}

#endif
