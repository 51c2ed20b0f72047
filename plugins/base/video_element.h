// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of every element that takes raw video: a GstBaseTransform that never drops a frame,
// knows the time and the pace of each, and may hold frames back.
#pragma once

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <deque>
#include <optional>

#include "base/element.h"
#include "base/element_class.h"
#include "base/other_branches.h"
#include "base/pacer.h"
#include "base/video_buffer.h"

namespace spot::plugin {

/// The hooks run on the streaming thread unless they say otherwise, and may throw.
class VideoElement : public Element {
 public:
  using Element::Element;

  static GType parentType() { return GST_TYPE_BASE_TRANSFORM; }
  /// Installs the pads and the hooks. A subclass's describe() starts with this.
  static void describeVideo(ElementClassBase& element,
                            const char* outputCaps = GST_SPOT_VIDEO_CAPS);

  /// How long after its due time a live frame may leave. For any thread.
  void setLatencyBudget(Duration budget) { budget_ = budget; }
  /// Declares latency on behalf of a queue that follows. For any thread.
  void setQueueLatency(Duration latency) { queueLatency_ = latency; }

  GstBaseTransform* transform() const { return GST_BASE_TRANSFORM_CAST(owner()); }
  /// Whether upstream is a live source. For the streaming thread.
  bool live();
  /// Queues a buffer to go downstream. For the streaming thread.
  void output(BufferPtr buffer) { ready_.push_back(std::move(buffer)); }

 protected:
  /// Going to PAUSED, after configure(); and leaving it. On the thread that changes the state.
  virtual void start() {}
  virtual void stop() {}

  /// The next frame does not continue the last: a seek, a loop, a new stream, size or orientation.
  /// Called before the first frame too. Held frames have been drained or discarded.
  virtual void restart() {}

  /// Does the element's work on a frame that then goes out at once.
  virtual void process(VideoBuffer& /*buffer*/) {}

  /// For an element that holds frames, or puts out something else: takes a frame, and calls
  /// output() any number of times.
  virtual void submit(VideoBuffer buffer);
  /// Outputs all held frames: before new caps, a segment, a gap, EOS or a restart.
  virtual void drain() {}
  /// Drops all held frames: at a flush and when stopping.
  virtual void discard() {}
  /// How many frames have been submitted and not yet output.
  virtual size_t held() const { return 0; }
  /// The longest that a frame is held. It counts in latency and in upstream's pool. For any thread.
  virtual Duration delay() const { return {}; }

  /// The caps on the other pad for `caps` on the pad of `direction`. For any thread.
  virtual CapsPtr transformCaps(GstPadDirection direction, GstCaps* caps) const;
  /// New caps were agreed; format() has the input's.
  virtual void negotiated(GstCaps* /*output*/) {}
  /// Whether the input buffers go downstream, so that downstream has a say in their allocation.
  virtual bool passesFrames() const { return true; }

  /// Sees each event before it is forwarded, and returns true to keep it from going on. Upstream
  /// events and those that are not serialized come on any thread.
  virtual bool takeDownstreamEvent(GstEvent* /*event*/) { return false; }
  virtual bool takeUpstreamEvent(GstEvent* /*event*/) { return false; }
  /// Adds to a custom query that upstream has seen, and says whether it did. For any thread.
  virtual bool answerQuery(GstQuery* /*query*/) { return false; }

  const VideoFormat& format() const { return format_; }

 private:
  struct Hooks;

  /// An event that waits for the frames that came before it.
  struct WaitingEvent {
    EventPtr event;
    size_t framesAhead = 0;
  };

  void receive(BufferPtr buffer);
  Duration holdTime();
  BufferPtr keepable(BufferPtr buffer);
  void makeRoomOnOtherBranches(GstClockTime pts);
  bool observe(GstEvent* event);
  void noteOrientation(GstEvent* tagEvent);
  bool postpone(GstEvent* event);
  BufferPtr nextOutput();
  void pushHeld();
  void pushReady();
  void forgetStream();
  Pace paceOf(const Timing& timing);

  VideoFormat format_;
  Timeline timeline_;
  Mapping lastMapping_;
  BufferContext context_;
  std::deque<BufferPtr> ready_;
  std::deque<WaitingEvent> waiting_;
  GstFlowReturn drainFlow_ =
      GST_FLOW_OK;  // What downstream said to frames that an event pushed out.

  guint reserved_ = 0;  // The buffers that upstream was asked to add for the held frames.
  guint asked_ = 0;     // Those, and the ones that downstream asked for.
  bool copying_ = false;
  OtherBranches branches_;
  size_t roomFor_ = 0;  // The held frames that other branches have room for; 0 to check again.
  bool warnedOfNoQueue_ = false;

  Pacer pacer_;
  Pace pace_ = Pace::OnTime;
  std::optional<Duration> liveLatency_;  // Upstream's, if it is live.
  std::atomic<bool> latencyStale_ = true;
  std::atomic<Duration> budget_ = Duration(std::chrono::milliseconds(200));
  std::atomic<Duration> queueLatency_ = Duration::zero();
};

}  // namespace spot::plugin
