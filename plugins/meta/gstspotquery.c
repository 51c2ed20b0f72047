/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstspotquery.h"

#define HIDING "GstSpotHidingQuery"
#define NAMES "GstSpotNamesQuery"

/**
 * gst_spot_query_new_hiding:
 *
 * Makes the downstream query by which a detector learns what search the elements that hide its
 * objects ask for. It is sent before the first frame, and after each reconfigure event.
 *
 * Returns: (transfer full): the query
 */
GstQuery* gst_spot_query_new_hiding(void) {
  return gst_query_new_custom(GST_QUERY_CUSTOM,
                              gst_structure_new(HIDING, "hold", G_TYPE_UINT64, GST_CLOCK_TIME_NONE,
                                                "thorough", G_TYPE_BOOLEAN, FALSE, NULL));
}

/**
 * gst_spot_query_add_hiding:
 * @query: a writable query; only a hiding query is changed
 * @hold: the time within which the search must have been everywhere
 * @thorough: whether to search for brief, small and turned objects too
 *
 * Adds one element's needs, and keeps the strictest. The element then passes the query on and
 * returns %FALSE, so that a tee asks its other branches too.
 */
void gst_spot_query_add_hiding(GstQuery* query, GstClockTime hold, gboolean thorough) {
  GstClockTime others_hold = GST_CLOCK_TIME_NONE;
  gboolean others_thorough = FALSE;
  if (gst_spot_query_parse_hiding(query, &others_hold, &others_thorough)) {
    gst_structure_set(gst_query_writable_structure(query), "hold", G_TYPE_UINT64,
                      MIN(hold, others_hold), "thorough", G_TYPE_BOOLEAN,
                      thorough || others_thorough, NULL);
  }
}

/**
 * gst_spot_query_parse_hiding:
 * @query: any query
 * @hold: (out): the shortest hold, or %GST_CLOCK_TIME_NONE if nothing hides objects
 * @thorough: (out): whether any element asks for a thorough search
 *
 * Returns: whether it is a hiding query
 */
gboolean gst_spot_query_parse_hiding(GstQuery* query, GstClockTime* hold, gboolean* thorough) {
  g_return_val_if_fail(GST_IS_QUERY(query) && hold && thorough, FALSE);
  const GstStructure* fields = gst_query_get_structure(query);
  return GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM && fields &&
         gst_structure_has_name(fields, HIDING) &&
         gst_structure_get(fields, "hold", G_TYPE_UINT64, hold, "thorough", G_TYPE_BOOLEAN,
                           thorough, NULL);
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
