/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstspotquery.h"

#define SEARCH "GstSpotSearchQuery"
#define NAMES "GstSpotNamesQuery"

/**
 * gst_spot_query_new_search:
 * @caps: the raw video that the asker has
 * @orientation: the GstVideoOrientationMethod that makes it upright
 * @frame: (nullable): the frame to search, or %NULL to say only what such frames will be like
 *
 * Makes an upstream query that has each detector search the whole of one frame, now, on the calling
 * thread. Redaction needs that where a spread search is cut short, as by the end of a shot. A
 * detector that could not search such frames as well as its own stops spreading its search.
 *
 * Returns: (transfer full): the query
 */
GstQuery* gst_spot_query_new_search(GstCaps* caps, guint orientation, GstBuffer* frame) {
  g_return_val_if_fail(GST_IS_CAPS(caps), NULL);
  return gst_query_new_custom(
      GST_QUERY_CUSTOM,
      gst_structure_new(SEARCH, "caps", GST_TYPE_CAPS, caps, "orientation", G_TYPE_UINT,
                        orientation, "frame", GST_TYPE_BUFFER, frame, NULL));
}

/**
 * gst_spot_query_parse_search:
 * @query: any query
 * @caps: (out) (optional) (transfer none): the asker's video
 * @orientation: (out) (optional): its GstVideoOrientationMethod
 * @frame: (out) (optional) (nullable) (transfer none): the frame, with the objects and the coverage
 *   of the detectors that have answered in its #GstSpotObjectsMeta
 *
 * Returns: whether it is a search query
 */
gboolean gst_spot_query_parse_search(GstQuery* query, GstCaps** caps, guint* orientation,
                                     GstBuffer** frame) {
  g_return_val_if_fail(GST_IS_QUERY(query), FALSE);
  const GstStructure* fields = gst_query_get_structure(query);
  if (GST_QUERY_TYPE(query) != GST_QUERY_CUSTOM || !fields ||
      !gst_structure_has_name(fields, SEARCH))
    return FALSE;
  if (caps)
    *caps = g_value_get_boxed(gst_structure_get_value(fields, "caps"));
  if (orientation)
    gst_structure_get_uint(fields, "orientation", orientation);
  if (frame)
    *frame = g_value_get_boxed(gst_structure_get_value(fields, "frame"));
  return TRUE;
}

/**
 * gst_spot_query_set_search_frame:
 * @query: a writable search query
 * @frame: a copy of its frame, to whose #GstSpotObjectsMeta a detector has added
 *
 * Answers the query. A detector passes it upstream first.
 */
void gst_spot_query_set_search_frame(GstQuery* query, GstBuffer* frame) {
  g_return_if_fail(gst_spot_query_parse_search(query, NULL, NULL, NULL));
  gst_structure_set(gst_query_writable_structure(query), "frame", GST_TYPE_BUFFER, frame, NULL);
}

/**
 * gst_spot_query_new_names:
 *
 * Makes an upstream query for every name that objects can have, so that a mistyped one is an error.
 *
 * Returns: (transfer full): the query
 */
GstQuery* gst_spot_query_new_names(void) {
  const gchar* const none[] = {NULL};
  return gst_query_new_custom(GST_QUERY_CUSTOM,
                              gst_structure_new(NAMES, "names", G_TYPE_STRV, none, NULL));
}

/**
 * gst_spot_query_parse_names:
 * @query: any query
 * @names: (out) (optional) (transfer none) (array zero-terminated=1): the answers so far
 *
 * Returns: whether it is a names query
 */
gboolean gst_spot_query_parse_names(GstQuery* query, const gchar* const** names) {
  g_return_val_if_fail(GST_IS_QUERY(query), FALSE);
  const GstStructure* fields = gst_query_get_structure(query);
  if (GST_QUERY_TYPE(query) != GST_QUERY_CUSTOM || !fields ||
      !gst_structure_has_name(fields, NAMES))
    return FALSE;
  if (names)
    *names = g_value_get_boxed(gst_structure_get_value(fields, "names"));
  return TRUE;
}

/**
 * gst_spot_query_add_names:
 * @query: a writable names query
 * @names: (array zero-terminated=1): those that an element can give to objects
 *
 * Answers the query, and keeps the answers of other elements. An element passes it upstream too.
 */
void gst_spot_query_add_names(GstQuery* query, const gchar* const* names) {
  g_return_if_fail(gst_spot_query_parse_names(query, NULL) && names != NULL);
  const gchar* const* known = NULL;
  gst_spot_query_parse_names(query, &known);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const gchar**)known);
  g_strv_builder_addv(builder, (const gchar**)names);
  g_auto(GStrv) all = g_strv_builder_end(builder);
  gst_structure_set(gst_query_writable_structure(query), "names", G_TYPE_STRV, all, NULL);
}
