// SPDX-License-Identifier: LGPL-2.1-or-later
// Asking upstream for buffers to hold, and whether it can do without one.
#pragma once

#include <gst/gst.h>

#include <optional>

namespace spot::plugin {

/// Adds `frames` to each pool of an allocation query. Returns the number that it then asks for.
guint reserveBuffers(GstQuery* query, guint frames, gsize frameBytes);

/// A camera may own a few buffers, state no maximum and ignore what it is asked for, so a buffer
/// can be spared only on evidence: it comes from the heap, or from a pool that has the `asked`
/// number of them. `asked` is absent if no allocation query has covered this buffer.
bool canBeSpared(GstBuffer* buffer, std::optional<guint> asked);

}  // namespace spot::plugin
