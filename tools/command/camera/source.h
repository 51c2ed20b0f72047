// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>

#include "base/duration.h"
#include "command/camera/address.h"
#include "command/pads.h"
#include "command/pipeline.h"

namespace spot::command::camera {

/// Why a connection is over. It is thrown, to end Pipeline::play().
struct Disconnection {
  enum class Kind { Ended, Failed, Refused };

  Kind kind = Kind::Ended;
  std::string reason;                ///< Holds no secret.
  std::optional<Duration> lasted{};  ///< From the first frame to the last, if there was one.
};

/// One connection to a camera, which feeds decoded frames in real time to `consumer`. The end of
/// its stream is not passed on: those who were in the picture have not left.
class Source {
 public:
  /// Adds itself to `pipeline`, which must be stopped, and leaves it so when it is destroyed.
  Source(const Address& address, Duration timeout, Pipeline& pipeline, GstElement* consumer);
  ~Source();
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// Throws Loss if `message` is this source's error or its end.
  void check(GstMessage* message);
  /// Throws Loss if frames have stopped coming, or never came, and Interrupted.
  void check();

 private:
  using Clock = std::chrono::steady_clock;

  static void setUp(GstElement* decoder, GstElement* source, Source* self);
  static void link(GstElement* decoder, GstPad* pad, Source* self);
  static GstPadProbeReturn stamp(GstPad* pad, GstPadProbeInfo* info, gpointer self);
  static GstPadProbeReturn gate(GstPad* pad, GstPadProbeInfo* info, gpointer self);
  static GstBusSyncReply dropWarning(GstBus* bus, GstMessage* message, gpointer self);

  /// Lets no more frames through, and waits until the consumer has dealt with the last.
  void close();
  [[noreturn]] void disconnect(Disconnection::Kind kind, std::string reason);
  bool sent(GstMessage* message) const;
  bool keepsTime() const { return address_.isRtsp() || address_.isDevice(); }

  const Address& address_;
  Duration timeout_;
  Pipeline& pipeline_;
  GstElement* consumer_;
  ElementPtr decoder_ = makeElement("uridecodebin");
  ElementPtr pacer_ = makeElement("clocksync");
  GstPad* output_ = padOf(pacer_.get(), "src");
  Clock::time_point opened_ = Clock::now();
  std::optional<Clock::time_point> clockStart_;  // For the streaming thread.
  std::atomic<bool> hasFrames_ = false;
  std::atomic<bool> closed_ = false;
  std::atomic<Clock::time_point> firstFrame_;
  std::atomic<Clock::time_point> lastFrame_;
};

}  // namespace spot::command::camera
