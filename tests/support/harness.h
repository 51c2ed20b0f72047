// SPDX-License-Identifier: LGPL-2.1-or-later
// Pushing frames through our elements, and reading what they put on them.
#pragma once

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <optional>
#include <string>
#include <vector>

#include "base/owned.h"
#include "base/scene_meta.h"
#include "support/coverage.h"
#include "support/footage.h"
#include "support/pipeline.h"

namespace spot::test {

/// Raw video caps, with square pixels.
std::string videoCaps(Size size, const char* format = "I420", int rate = 25);

/// A buffer for videoCaps(frame.size()), with the pixels as they are.
BufferPtr toBuffer(const OwnedFrame& frame);
/// A buffer for videoCaps(gray.size(), "GRAY8").
BufferPtr toBuffer(LumaPlane gray);
/// A buffer of zeros for any raw video caps.
BufferPtr blankBuffer(const std::string& caps);
/// A buffer's bytes.
std::string textOf(GstBuffer* buffer);

/// A chain of elements in a GstHarness, fed as from a file, on the calling thread.
class Harness {
 public:
  Harness(const std::string& line, const std::string& caps);
  ~Harness();
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  GstHarness* get() const { return harness_; }
  /// The first element from the factory `factory`.
  GstElement* element(const char* factory) const;
  /// Sets a property from its text, as a launch line does.
  void set(const char* factory, const char* property, const std::string& value) const;
  void setCaps(const std::string& caps);

  /// Gives a buffer with no timestamp the next one at the caps' rate, and attaches `scene`.
  GstFlowReturn push(BufferPtr buffer, const std::optional<Scene>& scene = std::nullopt);
  /// The next output, if there is one by now.
  BufferPtr pull();
  /// Pushes a frame and returns the scene that comes out. Throws, with error(), if none does.
  Scene analyse(BufferPtr buffer, const std::optional<Scene>& scene = std::nullopt);

  /// Flushes, as a seek to `position` does.
  void seek(Duration position);
  void end();

  /// The first error's text, or nothing.
  const std::string& error() { return log_.catchUp().error(); }
  const std::vector<std::string>& warnings() { return log_.catchUp().warnings(); }
  std::vector<const GstStructure*> messages(const char* name) {
    return log_.catchUp().messages(name);
  }

  void dropMessages() {
    while (MessagePtr(gst_bus_pop(log_.bus()))) {
    }
  }

 private:
  BusLog log_;
  GstHarness* harness_ = nullptr;
  Duration next_{};
  Duration period_{};
};

/// The scene of each frame that leaves `line`, which has no sink. Throws if the pipeline fails.
std::vector<Scene> scenesOf(const std::string& line);

/// The confirmed objects.
std::vector<Object> confirmedIn(const Scene& scene);

}  // namespace spot::test
