// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/snapshots.h"

#include <utility>

#include "base/error.h"
#include "command/console.h"
#include "command/pads.h"

namespace spot::command::camera {

using namespace std::chrono_literals;

Snapshots::Snapshots(Duration period, bool showFaces, Deliver deliver) : period_(period) {
  const std::string hiding = showFaces ? "" : "spotter find=faces n-threads=1 ! spoteffect ! ";
  // At this size, a face that was too small to find is too small to know.
  const ElementPtr chain = makeChain(
      "appsrc name=input format=time ! " + hiding +
      "videoconvertscale method=bilinear2 ! "
      "video/x-raw,format=I420,width=[1,640],height=[1,640],pixel-aspect-ratio=1/1 ! jpegenc ! "
      "fakesink name=output");
  g_signal_connect(childOf(chain.get(), "input"), "need-data", G_CALLBACK(feed), this);
  watchBuffers(padOf(childOf(chain.get(), "output"), "sink"), std::move(deliver));
  pipeline_.add(chain.get());
}

void Snapshots::offer(GstPad* pad, GstBuffer* frame) {
  const auto now = std::chrono::steady_clock::now();
  if (now < due_ || (work_.valid() && work_.wait_for(0s) != std::future_status::ready))
    return;
  due_ = now + period_;
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  g_autoptr(GstBuffer) copy = gst_buffer_copy_deep(frame);
  if (!copy)
    return;
  GST_BUFFER_PTS(copy) = GST_BUFFER_DTS(copy) = 0;
  frame_.reset(gst_sample_new(copy, caps, nullptr, nullptr));
  work_ = std::async(std::launch::async, &Snapshots::encode, this);
}

void Snapshots::feed(GstElement* input, guint /*length*/, Snapshots* self) {
  GstFlowReturn flow = GST_FLOW_OK;
  if (const plugin::SamplePtr frame = std::move(self->frame_))
    g_signal_emit_by_name(input, "push-sample", frame.get(), &flow);
  g_signal_emit_by_name(input, "end-of-stream", &flow);
}

void Snapshots::encode() {
  try {
    pipeline_.play({.subject = "The snapshot"});
  } catch (const Error& error) {
    warn(std::string("There is no snapshot. ") + error.what());
  }
}

}  // namespace spot::command::camera
