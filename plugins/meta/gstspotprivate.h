// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

/* The API of a meta that refers to places in the picture. With these tags, elements that move the
 * picture transform the meta or drop it, and never copy it blindly. */
static inline GType gst_spot_register_placed_api(const gchar* name) {
  static const gchar* tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                GST_META_TAG_VIDEO_ORIENTATION_STR, NULL};
  return gst_meta_api_type_register(name, tags);
}

#if GST_CHECK_VERSION(1, 24, 0)
gboolean gst_spot_objects_meta_serialize(const GstMeta* meta, GstByteArrayInterface* data,
                                         guint8* version);
GstMeta* gst_spot_objects_meta_deserialize(const GstMetaInfo* info, GstBuffer* buffer,
                                           const guint8* data, gsize size, guint8 version);
gboolean gst_spot_zones_meta_serialize(const GstMeta* meta, GstByteArrayInterface* data,
                                       guint8* version);
GstMeta* gst_spot_zones_meta_deserialize(const GstMetaInfo* info, GstBuffer* buffer,
                                         const guint8* data, gsize size, guint8 version);

static inline const GstMetaInfo* gst_spot_register_serialized_meta(
    GType api, const gchar* name, gsize size, GstMetaInitFunction init, GstMetaFreeFunction clear,
    GstMetaTransformFunction transform, GstMetaSerializeFunction serialize,
    GstMetaDeserializeFunction deserialize) {
  GstMetaInfo* info = gst_meta_info_new(api, name, size);
  info->init_func = init;
  info->free_func = clear;
  info->transform_func = transform;
  info->serialize_func = serialize;
  info->deserialize_func = deserialize;
  return gst_meta_info_register(info);
}
#else
#define gst_spot_register_serialized_meta(api, name, size, init, clear, transform, serialize, \
                                          deserialize)                                        \
  gst_meta_register(api, name, size, init, clear, transform)
#endif
