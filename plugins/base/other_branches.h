// SPDX-License-Identifier: LGPL-2.1-or-later
// Keeps a tee's other branches from blocking it while this branch holds frames.
#pragma once

#include <gst/gst.h>

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "base/duration.h"
#include "base/owned.h"

namespace spot::plugin {

/// To show a frame, a branch that holds some needs the later ones too. The tee gives them to every
/// branch, and the others must keep them until they are due, or the tee blocks for good. A default
/// queue takes four frames of 1080p. For the streaming thread, or while there is none.
class OtherBranches {
 public:
  /// Raises the limits of the first queue on each other branch of each tee before `sinkPad`, by
  /// whatever of this much it has not added before. Returns the sinks that have no queue.
  std::vector<ObjectPtr<GstElement>> makeRoom(GstPad* sinkPad, guint frames, Duration time);

  /// Has each tee before `sinkPad` pass on copies, if its source cannot spare `frames`, and put off
  /// allocation queries while the pipeline prerolls. A sink that has prerolled answers none until
  /// it plays, which takes more frames for this branch.
  void guardTees(GstPad* sinkPad, guint frames);
  void stopGuarding();

 private:
  struct Room {
    guint buffers = 0;
    guint bytes = 0;
    guint64 time = 0;
  };

  std::map<ObjectPtr<GstPad>, Room> added_;     // By the queue's sink pad.
  std::map<ObjectPtr<GstPad>, gulong> probes_;  // By the tee's.
  /// Shared with the probes, which run in the tees' threads.
  std::shared_ptr<std::atomic<guint>> frames_ = std::make_shared<std::atomic<guint>>();
};

}  // namespace spot::plugin
