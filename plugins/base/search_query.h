// SPDX-License-Identifier: LGPL-2.1-or-later
// Asks the detectors upstream to search the whole of one frame, now. Redaction needs that where a
// spread search is cut short by the end of a shot, as no later frame can make up for it.
#pragma once

#include <gst/gst.h>

#include "image/picture.h"
#include "scene/scene.h"

namespace spot::plugin {

struct SearchRequest {
  const Picture& picture;
  Scene scene;  ///< In picture coordinates. Each detector adds what it finds.
};

inline constexpr char kSearchQueryName[] = "spot-search";

/// Whether any detector answered. It runs on the calling thread.
inline bool searchUpstream(GstPad* sinkPad, SearchRequest& request) {
  g_autoptr(GstQuery) query = gst_query_new_custom(
      GST_QUERY_CUSTOM,
      gst_structure_new(kSearchQueryName, "request", G_TYPE_POINTER, &request, nullptr));
  return gst_pad_peer_query(sinkPad, query) && request.scene.searchLag == Duration::zero();
}

/// Null for any other query.
inline SearchRequest* searchRequestOf(GstQuery* query) {
  const GstStructure* structure = gst_query_get_structure(query);
  gpointer request = nullptr;
  if (GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM && structure &&
      gst_structure_has_name(structure, kSearchQueryName))
    gst_structure_get(structure, "request", G_TYPE_POINTER, &request, nullptr);
  return static_cast<SearchRequest*>(request);
}

}  // namespace spot::plugin
