// SPDX-License-Identifier: LGPL-2.1-or-later
// The base element, through a small element that holds frames and records what it is told.
#include "base/video_element.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "support/harness.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct ProbeSettings {
  int hold = 0;
  Duration delay = 0s;
  double gain = 1.5;
  std::string fault;
};

class Probe : public Configured<ProbeSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Probe>& element) {
    describeVideo(element);
    element.metadata("Probe", "Testing", "Holds and records frames");
    element.number("hold", "Frames to hold", &Settings::hold, 0, 10);
    element.number("delay", "Latency", &Settings::delay, 0s, 1s);
    element.number("gain", "Animated", &Settings::gain, 0, 2, kAnimated);
    element.text("fault", "An error to throw", &Settings::fault);
  }

  std::vector<Timing> timings;
  std::vector<Pace> paces;
  std::vector<int> restarts;
  Size pictureSize;

 private:
  void configure(const Settings& next, const Names& /*changed*/) override {
    if (!next.fault.empty())
      throw Error(Error::Kind::Setting, next.fault);
  }
  void restart() override { restarts.push_back(int(timings.size())); }
  void submit(VideoBuffer buffer) override {
    timings.push_back(buffer.timing());
    paces.push_back(buffer.pace());
    pictureSize = buffer.picture().luma().size();
    held_.push_back(std::move(buffer));
    outputAllBut(settings().hold);
  }
  void drain() override { outputAllBut(0); }
  void discard() override { held_.clear(); }
  size_t held() const override { return held_.size(); }
  Duration delay() const override { return requestedSettings().delay; }

  void outputAllBut(size_t frames) {
    for (; held_.size() > frames; held_.pop_front())
      output(std::move(held_.front()).release());
  }

  std::deque<VideoBuffer> held_;
};

class BaseElement : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    initGStreamer();
    gst_element_register(nullptr, "probe", GST_RANK_NONE, elementType<Probe>("SpotProbe", "probe"));
  }

  void push(int frames = 1) {
    for (int i = 0; i < frames; ++i)
      ASSERT_EQ(harness.push(blankBuffer(caps)), GST_FLOW_OK);
  }
  void pushAt(GstClockTime time) {
    BufferPtr buffer = blankBuffer(caps);
    buffer->pts = time;
    ASSERT_EQ(gst_harness_push(harness.get(), buffer.release()), GST_FLOW_OK);
  }
  void send(GstEvent* event) { gst_harness_push_event(harness.get(), event); }
  void sendSegment(Duration start) {
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = segment.time = start.count();
    send(gst_event_new_segment(&segment));
  }
  guint received() { return gst_harness_buffers_received(harness.get()); }

  std::string log;
  std::string caps = videoCaps({32, 24});
  Harness harness{"probe", caps};
  Probe& probe = Element::of<Probe>(harness.element("probe"));
};

TEST_F(BaseElement, HeldFramesDrainBeforeCapsSegmentGapAndEnd) {
  harness.set("probe", "hold", "3");
  push(4);
  EXPECT_EQ(received(), 1U);
  harness.setCaps(caps = videoCaps({16, 16}));
  EXPECT_EQ(received(), 4U);
  push(2);
  sendSegment(0s);
  EXPECT_EQ(received(), 6U);
  push(2);
  send(gst_event_new_gap(GST_SECOND, GST_SECOND));
  EXPECT_EQ(received(), 8U);
  push(2);
  harness.end();
  ASSERT_EQ(received(), 10U);
  for (guint64 i = 0; i < 10; ++i)
    EXPECT_EQ(harness.pull()->pts, i * 40 * GST_MSECOND);
}

TEST_F(BaseElement, AFlushDropsHeldFramesAndRestarts) {
  harness.set("probe", "hold", "3");
  push(2);
  harness.seek(80ms);
  push();
  harness.end();
  EXPECT_EQ(received(), 1U);
  EXPECT_THAT(probe.restarts, ElementsAre(0, 2));
}

GstEvent* customEvent(GstEventType type, const char* name) {
  return gst_event_new_custom(type, gst_structure_new_empty(name));
}

/// Appends to `log` a dot for each frame that leaves, T for tags, and each custom event's name.
void logOutput(Harness& harness, std::string& log) {
  gst_pad_add_probe(
      harness.get()->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
      [](GstPad*, GstPadProbeInfo* info, gpointer data) {
        std::string& log = *static_cast<std::string*>(data);
        if (GST_IS_BUFFER(info->data))
          log += '.';
        else if (GST_EVENT_TYPE(info->data) == GST_EVENT_TAG)
          log += 'T';
        else if (GST_EVENT_TYPE(info->data) >= GST_EVENT_CUSTOM_UPSTREAM)
          log += gst_structure_get_name(gst_event_get_structure(GST_EVENT(info->data)));
        return GST_PAD_PROBE_OK;
      },
      &log, nullptr);
}

TEST_F(BaseElement, SerializedEventsKeepTheirPlaceAmongHeldFrames) {
  harness.set("probe", "hold", "3");
  logOutput(harness, log);
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM, "a"));
  push(2);
  send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "News", nullptr)));
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM, "b"));
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM_OOB, "urgent"));
  push(2);
  EXPECT_EQ(log, "aurgent.");
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM_STICKY, "c"));
  push();
  EXPECT_EQ(log, "aurgent..Tb");
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM, "d"));
  harness.end();
  EXPECT_EQ(log, "aurgent..Tb..c.d");
}

TEST_F(BaseElement, OnlyTheStickyEventsAmongHeldFramesOutlastAFlush) {
  harness.set("probe", "hold", "3");
  logOutput(harness, log);
  push();
  send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "News", nullptr)));
  send(customEvent(GST_EVENT_CUSTOM_DOWNSTREAM, "stale"));
  harness.seek(1s);
  push();
  harness.end();
  EXPECT_EQ(log, "T.");
}

TEST_F(BaseElement, DelayCountsInLatencyAndInThePool) {
  harness.set("probe", "delay", "400000000");
  gst_harness_set_live(harness.get(), TRUE);
  gst_harness_set_upstream_latency(harness.get(), 30 * GST_MSECOND);
  EXPECT_EQ(gst_harness_query_latency(harness.get()), 430 * GST_MSECOND);

  const CapsPtr parsed(gst_caps_from_string(caps.c_str()));
  g_autoptr(GstQuery) query = gst_query_new_allocation(parsed.get(), TRUE);
  ASSERT_TRUE(gst_pad_peer_query(harness.get()->srcpad, query));
  guint least = 0;
  gst_query_parse_nth_allocation_pool(query, 0, nullptr, nullptr, &least, nullptr);
  EXPECT_GT(least, 10U);
}

TEST_F(BaseElement, MissingRepeatedAndBackwardTimestampsStillStepForward) {
  for (const GstClockTime time :
       {GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE, GstClockTime(300 * GST_MSECOND),
        GstClockTime(300 * GST_MSECOND), GstClockTime(200 * GST_MSECOND), GST_CLOCK_TIME_NONE}) {
    pushAt(time);
  }
  std::vector<Duration> elapsed, streamTimes;
  for (const Timing& timing : probe.timings) {
    elapsed.push_back(timing.elapsed);
    streamTimes.push_back(timing.streamTime);
  }
  EXPECT_THAT(elapsed, ElementsAre(40ms, 40ms, 260ms, 40ms, 40ms, 40ms));
  EXPECT_THAT(streamTimes, ElementsAre(0ms, 40ms, 300ms, 300ms, 200ms, 240ms));
  EXPECT_THAT(probe.restarts, ElementsAre(0));
}

TEST_F(BaseElement, RestartsOnlyWhenThePictureDoesNotContinue) {
  pushAt(5 * GST_SECOND);
  sendSegment(5040ms);
  pushAt(5040 * GST_MSECOND);
  harness.setCaps(caps = videoCaps({32, 24}, "NV12"));
  pushAt(5080 * GST_MSECOND);
  EXPECT_THAT(probe.restarts, ElementsAre(0));

  sendSegment(0s);  // A loop.
  pushAt(5 * GST_SECOND);
  pushAt(0);
  harness.setCaps(caps = videoCaps({64, 24}));
  pushAt(40 * GST_MSECOND);
  send(gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  pushAt(80 * GST_MSECOND);
  EXPECT_THAT(probe.restarts, ElementsAre(0, 3, 4, 5, 6));
  EXPECT_EQ(probe.pictureSize, (Size{24, 64}));
}

TEST_F(BaseElement, OnlyALiveStreamIsEverLate) {
  gst_harness_set_time(harness.get(), 10 * GST_SECOND);
  pushAt(0);
  gst_harness_set_live(harness.get(), TRUE);
  harness.seek(0s);
  for (const int milliseconds : {9800, 9900, 9990})
    pushAt(milliseconds * GST_MSECOND);
  EXPECT_THAT(probe.paces, ElementsAre(Pace::OnTime, Pace::VeryLate, Pace::Late, Pace::OnTime));
  EXPECT_EQ(received(), 4U);
}

TEST_F(BaseElement, AnExceptionBecomesABusError) {
  push();
  harness.set("probe", "fault", "the cause and the remedy");
  EXPECT_EQ(harness.push(blankBuffer(caps)), GST_FLOW_ERROR);
  EXPECT_EQ(harness.error(), "the cause and the remedy");
}

TEST_F(BaseElement, DownstreamsRefusalOfDrainedFramesReachesUpstream) {
  for (GstFlowReturn refusal : {GST_FLOW_EOS, GST_FLOW_NOT_NEGOTIATED}) {
    harness.set("probe", "hold", "3");
    push(2);
    struct Sink {
      GstFlowReturn answer;
      int offered = 0;
    } sink{refusal};
    const gulong id = gst_pad_add_probe(
        harness.get()->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad*, GstPadProbeInfo* info, gpointer data) {
          ++static_cast<Sink*>(data)->offered;
          gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
          GST_PAD_PROBE_INFO_FLOW_RETURN(info) = static_cast<Sink*>(data)->answer;
          return GST_PAD_PROBE_HANDLED;
        },
        &sink, nullptr);
    if (refusal == GST_FLOW_EOS) {
      send(gst_event_new_gap(GST_SECOND, GST_SECOND));
      EXPECT_EQ(harness.push(blankBuffer(caps)), refusal);
    } else {
      harness.end();
      EXPECT_NE(harness.error(), "");
    }
    EXPECT_EQ(sink.offered, 1);
    gst_pad_remove_probe(harness.get()->sinkpad, id);
  }
}

TEST_F(BaseElement, AShortBufferIsABusError) {
  EXPECT_EQ(harness.push(blankBuffer(videoCaps({4, 4}))), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), HasSubstr("smaller than its caps"));
}

TEST_F(BaseElement, AFramePastTheLimitIsABusError) {
  harness.setCaps(caps = videoCaps({kLongestSide + 1, 2}));
  EXPECT_EQ(harness.push(blankBuffer(caps)), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), HasSubstr("16385x2"));
}

TEST_F(BaseElement, AnEmptyGapBufferIsNotAFrame) {
  BufferPtr gap(gst_buffer_new());
  GST_BUFFER_FLAG_SET(gap.get(), GST_BUFFER_FLAG_GAP);
  EXPECT_EQ(harness.push(std::move(gap)), GST_FLOW_OK);
  EXPECT_TRUE(probe.timings.empty());
}

TEST_F(BaseElement, PropertiesReadBackWithTheirDefaults) {
  harness.set("probe", "hold", "7");
  gint hold = 0;
  gdouble gain = 0;
  g_object_get(harness.element("probe"), "hold", &hold, "gain", &gain, nullptr);
  EXPECT_EQ(hold, 7);
  EXPECT_EQ(gain, 1.5);
}

}  // namespace
}  // namespace spot::test
