// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/lending.h"

#include <gst/video/video.h>

#include <algorithm>
#include <cstdint>

namespace spot::plugin {
namespace {

/// The system allocator puts the bytes that it allocates straight after their GstMemory. Those that
/// it only wraps lie elsewhere, and may be a device's.
bool fromHeap(GstMemory* memory) {
  constexpr std::uintptr_t kLongestHeader = 256;
  GstMemory* whole = memory->parent ? memory->parent : memory;
  GstMapInfo map;
  if (!gst_memory_is_type(whole, GST_ALLOCATOR_SYSMEM) ||
      !gst_memory_map(whole, &map, GST_MAP_READ))
    return false;
  const std::uintptr_t header = std::uintptr_t(map.data) - whole->offset - std::uintptr_t(whole);
  gst_memory_unmap(whole, &map);
  return header <= kLongestHeader + whole->align;
}

/// Whether its owner has hooked the buffer's disposal, as PipeWire's source does in place of a
/// pool.
bool ownerTakesBack(GstBuffer* buffer) {
  g_autoptr(GstBuffer) plain = gst_buffer_new();
  return buffer->mini_object.dispose != plain->mini_object.dispose;
}

bool poolSuffices(GstBufferPool* pool, std::optional<guint> asked) {
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(pool);
  guint least = 0, most = 0;
  gst_buffer_pool_config_get_params(config, nullptr, nullptr, &least, &most);
  const GType type = G_OBJECT_TYPE(pool);
  if (type == GST_TYPE_BUFFER_POOL || type == GST_TYPE_VIDEO_BUFFER_POOL)
    return most == 0 || (asked && most >= *asked);
  return asked && least >= *asked;
}

}  // namespace

guint reserveBuffers(GstQuery* query, guint frames, gsize frameBytes) {
  guint asked = 0;
  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, nullptr, frameBytes, 0, 0);
  for (guint i = 0; i < gst_query_get_n_allocation_pools(query); ++i) {
    g_autoptr(GstBufferPool) pool = nullptr;
    guint size = 0, least = 0, most = 0;
    gst_query_parse_nth_allocation_pool(query, i, &pool, &size, &least, &most);
    gst_query_set_nth_allocation_pool(query, i, pool, size, least + frames,
                                      most ? most + frames : 0);
    asked = std::max(asked, least + frames);
  }
  return asked;
}

bool canBeSpared(GstBuffer* buffer, std::optional<guint> asked) {
  if (buffer->pool)
    return poolSuffices(buffer->pool, asked);
  for (guint index = 0; index < gst_buffer_n_memory(buffer); ++index) {
    if (!fromHeap(gst_buffer_peek_memory(buffer, index)))
      return false;
  }
  return !ownerTakesBack(buffer);
}

}  // namespace spot::plugin
