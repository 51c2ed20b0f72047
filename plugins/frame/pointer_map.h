// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <deque>
#include <mutex>
#include <optional>

#include "base/duration.h"
#include "base/geometry.h"
#include "base/owned.h"

namespace spot::plugin {

/// Takes clicks and touches back from the window on screen to the frame that it was cut from. For
/// any thread.
class PointerMap {
 public:
  struct Shown {
    Duration from{};  ///< In running time.
    Box window;
    Size frame;
  };

  void add(const Shown& shown);
  void clear();

  /// A navigation event or a new target, which came in by `sourcePad`, as it points at the frame.
  /// Null for any other event.
  EventPtr mapped(GstEvent* event, GstPad* sourcePad);

 private:
  std::optional<Shown> onScreen(GstPad* sourcePad);

  std::mutex mutex_;  // Guards the next. No other lock is taken under it.
  std::deque<Shown> shown_;
};

}  // namespace spot::plugin
