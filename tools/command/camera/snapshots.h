// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>
#include <functional>
#include <future>

#include "base/duration.h"
#include "command/pipeline.h"

namespace spot::command::camera {

/// Makes a small JPEG of a frame now and then, on a thread of its own. Faces are searched for in
/// that frame at its full size, whatever else the camera looks for, and with no search there is no
/// picture.
class Snapshots {
 public:
  using Deliver = std::function<void(GstPad*, GstBuffer* jpeg)>;

  Snapshots(Duration period, bool showFaces, Deliver deliver);

  /// For each frame, on the streaming thread. Copies it only if a snapshot is due.
  void offer(GstPad* pad, GstBuffer* frame);
  /// Makes the next frame due. No frame may be under way.
  void restart() { due_ = {}; }

 private:
  static void feed(GstElement* input, guint length, Snapshots* self);
  void encode();

  Duration period_;
  std::chrono::steady_clock::time_point due_;
  plugin::SamplePtr frame_;
  Pipeline pipeline_;
  std::future<void> work_;  // Last, since its destructor waits for the thread.
};

}  // namespace spot::command::camera
