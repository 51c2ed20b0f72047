// SPDX-License-Identifier: LGPL-2.1-or-later
// Whole pipelines, as gst-launch-1.0 runs them.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <string>
#include <vector>

#include "base/owned.h"

namespace spot::test {

using namespace plugin;

/// Starts GStreamer with this build's plugin. Everything here calls it.
void initGStreamer();

/// `text` as one value in a launch line.
std::string quoted(const std::string& text);

/// The start of a launch line that gives a file's raw video.
std::string decoded(const std::string& path);

/// Calls `probe`, on the streaming thread, with each buffer that crosses `pad`.
void onBuffer(GstPad* pad, std::function<void(GstBuffer*)> probe);

/// What was posted on a bus.
class BusLog {
 public:
  BusLog();
  /// Unread messages would keep their elements alive, and those the bus.
  ~BusLog() { gst_bus_set_flushing(bus(), TRUE); }

  GstBus* bus() const { return bus_.get(); }
  /// Takes one message off the bus, and returns its type.
  GstMessageType receive(GstClockTime timeout);
  /// Takes all that are waiting.
  BusLog& catchUp();

  /// The first error's text.
  const std::string& error() const { return error_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// The element messages so far whose structure is called `name`.
  std::vector<const GstStructure*> messages(const char* name) const;

 protected:
  ObjectPtr<GstBus> bus_;
  std::string error_;

 private:
  std::vector<std::string> warnings_;
  std::vector<MessagePtr> messages_;
};

class Pipeline : public BusLog {
 public:
  /// Throws if the line does not parse.
  explicit Pipeline(const std::string& line);
  ~Pipeline();

  GstElement* get() const { return pipeline_.get(); }
  /// The element called `name`, which the pipeline keeps alive.
  GstElement* operator[](const char* name) const;

  /// Calls `probe`, on the streaming thread, with each buffer that reaches the element `name`.
  void onBuffer(const char* name, std::function<void(GstBuffer*)> probe);

  void play();
  /// Plays until the end or an error, and says whether it was the end. A hang is an error.
  bool run();
  /// The next sample of the appsink `name`; none at the end or after an error.
  SamplePtr pull(const char* name);
  /// Back to NULL, ready to play again.
  void stop();

 private:
  ObjectPtr<GstElement> pipeline_;
};

}  // namespace spot::test
