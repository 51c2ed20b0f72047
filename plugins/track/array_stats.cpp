// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/array_stats.h"

namespace spot::plugin {

// Of the last frame. A turn is a target that was started or stepped, the line memories are the most
// held at once, and the busy time is the instructions', in nanoseconds.
void addArrayStats(GstStructure* stats, const linear_array::Engine::Cost& cost) {
  const linear_array::MachineConfig& machine = linear_array::Engine::kMachine;
  const linear_array::Counts& counts = cost.counts;
  // clang-format off
  gst_structure_set(stats,
      "array-turns", G_TYPE_INT, cost.turns,
      "array-instructions", G_TYPE_UINT64, guint64(counts.instructions()),
      "array-line-memories", G_TYPE_INT, counts.peakLineMemories,
      "array-reads", G_TYPE_UINT64, guint64(counts.reads),
      "array-writes", G_TYPE_UINT64, guint64(counts.writes),
      "array-line-intervals", G_TYPE_UINT64, guint64(counts.lineIntervals),
      "array-frame-intervals", G_TYPE_UINT64, guint64(frameIntervals(machine, counts.lineIntervals)),
      "array-busy-time", G_TYPE_UINT64, guint64(busySeconds(machine, counts) * GST_SECOND),
      "array-frame-rate", G_TYPE_DOUBLE, frameRate(machine, counts),
      nullptr);
  // clang-format on
}

}  // namespace spot::plugin
