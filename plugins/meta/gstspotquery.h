/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstspotprelude.h"

G_BEGIN_DECLS

GST_SPOT_API GstQuery* gst_spot_query_new_hiding(void);
GST_SPOT_API void gst_spot_query_add_hiding(GstQuery* query, GstClockTime hold, gboolean thorough);
GST_SPOT_API gboolean gst_spot_query_parse_hiding(GstQuery* query, GstClockTime* hold,
                                                  gboolean* thorough);

GST_SPOT_API GstQuery* gst_spot_query_new_names(void);
GST_SPOT_API gboolean gst_spot_query_parse_names(GstQuery* query, const gchar* const** names);
GST_SPOT_API void gst_spot_query_add_names(GstQuery* query, const gchar* const* names);

G_END_DECLS
