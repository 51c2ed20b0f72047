// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <functional>
#include <set>
#include <string>

#include "command/elements.h"

namespace spot::command {

struct PlayOptions {
  /// Begins each warning, as a file's name does.
  std::string subject = {};
  /// Called for every message, before anything else is done about it.
  std::function<void(GstMessage*)> onMessage = {};
  /// Called after every message, and ten times a second without one.
  std::function<void()> onTick = {};
  /// An interruption ends the streams, so that files are finished, and play() then returns.
  bool drainOnInterruption = false;
  bool showWarnings = true;
};

/// Needs no main loop, so several can play at once, each on its caller's thread.
class Pipeline {
 public:
  Pipeline();
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  GstElement* get() const { return pipeline_.get(); }

  /// Returns `element`, of which the pipeline now holds a reference.
  GstElement* add(GstElement* element);

  /// Plays to the end, showing each warning once, and is stopped when it returns or throws.
  /// Throws Error for an element's error, and Interrupted.
  void play(const PlayOptions& options = {});

  /// For one that is run without play(). Throws Error if an element has posted one.
  void throwIfFailed();

  /// Makes play() return, or throw Error with `text`. Any thread may call these.
  void stop();
  void fail(const std::string& text);

 private:
  void watch(const PlayOptions& options);

  ElementPtr pipeline_;
  std::set<std::string> said_;  ///< The warnings of every play.
};

}  // namespace spot::command
