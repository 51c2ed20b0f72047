// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>
#include <gst/check/gsttestclock.h>
#include <gst/video/navigation.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "plugins/made_up_objects.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr auto kNoKeys = GST_NAVIGATION_MODIFIER_NONE;

GstEvent* press(double x, double y, int button = 1) {
  return gst_navigation_event_new_mouse_button_press(button, x, y, kNoKeys);
}

void drag(Harness& harness, PointF from, PointF to) {
  gst_harness_push_upstream_event(harness.get(), press(from.x, from.y));
  gst_harness_push_upstream_event(
      harness.get(), gst_navigation_event_new_mouse_button_release(1, to.x, to.y, kNoKeys));
}

/// Each as "label id at milliseconds".
std::vector<std::string> told(const std::vector<const GstStructure*>& clicks) {
  std::vector<std::string> texts;
  for (const GstStructure* click : clicks) {
    guint id = 0;
    guint64 time = 0;
    gst_structure_get(click, "id", G_TYPE_UINT, &id, "stream-time", G_TYPE_UINT64, &time, nullptr);
    texts.push_back(gst_structure_get_string(click, "label") + (" " + std::to_string(id)) + " at " +
                    std::to_string(time / GST_MSECOND));
  }
  return texts;
}

/// Every frame has its own object, so a click shows which frame it was tested against.
Scene numbered(int frame) { return sceneWith({faceAt({100, 80, 60, 60}, frame + 1)}); }

void awaitPreroll(Pipeline& pipeline) {
  ASSERT_EQ(gst_element_get_state(pipeline.get(), nullptr, nullptr, 60 * GST_SECOND),
            GST_STATE_CHANGE_SUCCESS);
}

TEST(SpotClick, TellsOfPressesAndTouchesOnSelectedObjects) {
  Harness harness("spotclick spare-ids=3", kGrayCanvas);
  gst_harness_push_upstream_event(harness.get(), press(110, 90));
  harness.push(blankBuffer(kGrayCanvas),
               sceneWith({faceAt({100, 80, 60, 60}, 7), faceAt({0, 0, 50, 50}, 3)}));
  for (GstEvent* miss : {press(99, 90), press(10, 10), press(NAN, 90), press(110, 90, 4),
                         gst_navigation_event_new_mouse_move(110, 90, kNoKeys)})
    gst_harness_push_upstream_event(harness.get(), miss);
  EXPECT_THAT(harness.messages("spot-click"), IsEmpty());

  drag(harness, {110, 90}, {110, 90});
  harness.set("spotclick", "spare-ids", "");
  gst_harness_push_upstream_event(harness.get(),
                                  gst_navigation_event_new_touch_down(0, 10, 10, 1, kNoKeys));
  harness.seek(1s);
  drag(harness, {110, 90}, {110, 90});
  EXPECT_THAT(told(harness.messages("spot-click")), ElementsAre("face 7 at 0", "face 3 at 0"));
}

TEST(SpotClick, HitTestsTheFrameOnScreenNotTheNewest) {
  // The click comes through a scaler, and the queue is far ahead by then.
  Pipeline pipeline(canvasSource("") +
                    " ! spotclick ! queue name=queue ! videoscale ! "
                    "video/x-raw,width=160,height=120 ! fakesink name=out sync=true");
  attachScenes(pipeline, numbered);
  std::atomic<int> queued = 0;
  pipeline.onBuffer("queue", [&](GstBuffer*) {
    ++queued;
    queued.notify_one();
  });
  const ObjectPtr<GstClock> clock(gst_test_clock_new());
  GstTestClock* testClock = GST_TEST_CLOCK(clock.get());
  gst_pipeline_use_clock(GST_PIPELINE(pipeline.get()), clock.get());
  const auto click = [&] { gst_element_send_event(pipeline["out"], press(60, 50)); };

  gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
  awaitPreroll(pipeline);
  for (int seen = 0; (seen = queued) < 20;)
    queued.wait(seen);
  click();

  pipeline.play();
  for (int frame = 0; frame < 5; ++frame)
    gst_test_clock_crank(testClock);
  gst_test_clock_wait_for_next_pending_id(testClock, nullptr);
  gst_test_clock_advance_time(testClock, 30 * GST_MSECOND);
  click();

  // Pausing puts up the frame that was waiting.
  gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
  awaitPreroll(pipeline);
  click();

  gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 400 * GST_MSECOND);
  awaitPreroll(pipeline);
  click();
  EXPECT_THAT(told(pipeline.catchUp().messages("spot-click")),
              ElementsAre("face 1 at 0", "face 5 at 160", "face 6 at 200", "face 11 at 400"));
  pipeline.stop();
}

TEST(SpotClick, HitTestsTheLastFrameOfASinkWithoutAClock) {
  Pipeline pipeline(canvasSource("num-buffers=9") +
                    " ! spotclick ! queue ! fakesink name=out sync=false");
  attachScenes(pipeline, numbered);
  pipeline.onBuffer("out", [&](GstBuffer* buffer) {
    if (GST_BUFFER_OFFSET(buffer) == 4)
      gst_element_send_event(pipeline["out"], press(120, 100));
  });
  ASSERT_TRUE(pipeline.run());
  EXPECT_THAT(told(pipeline.messages("spot-click")), ElementsAre("face 4 at 120"));
}

TEST(SpotClick, AClickOrADragBesideTheObjectsStartsATrack) {
  const Clip clip =
      readClip(samplePath("Megamind.avi"), {.frames = 1, .first = 210, .size = kCanvas});
  Harness harness("spottrack ! spotclick", videoCaps(kCanvas));
  const auto boxes = [&] {
    std::vector<Box> found;
    for (const Object& object : harness.analyse(toBuffer(clip.frames[0])).objects)
      found.push_back(rounded(object.box));
    return found;
  };
  boxes();
  drag(harness, {200, 150}, {120, 60});
  EXPECT_THAT(boxes(), IsEmpty());

  harness.set("spotclick", "start-tracks", "true");
  drag(harness, {200, 150}, {120, 60});
  EXPECT_THAT(boxes(), ElementsAre(Box{120, 60, 80, 90}));
  drag(harness, {160, 100}, {160, 100});
  drag(harness, {50, 50}, {52, 51});
  EXPECT_THAT(boxes(), ElementsAre(testing::_, Box{32, 32, 36, 36}));
}

TEST(SpotClick, WarnsIfNothingTakesTheTarget) {
  Pipeline pipeline(canvasSource("") + " ! spotclick start-tracks=true ! fakesink name=out");
  attachScenes(pipeline, numbered);
  gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
  awaitPreroll(pipeline);
  gst_element_send_event(pipeline["out"], press(10, 10));
  gst_element_send_event(pipeline["out"],
                         gst_navigation_event_new_mouse_button_release(1, 50, 50, kNoKeys));
  EXPECT_THAT(pipeline.catchUp().warnings(), ElementsAre(HasSubstr("spottrack before")));
}

/// A private X server with no window manager, so a window opens in the top left corner.
class VirtualDisplay {
 public:
  VirtualDisplay() {
    const char* command[] = {"Xvfb",     "-displayfd", "1", "-nolisten",  "tcp",
                             "-noreset", "-screen",    "0", "640x480x24", nullptr};
    int output = -1;
    if (!g_spawn_async_with_pipes(nullptr, const_cast<char**>(command), nullptr,
                                  GSpawnFlags(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD),
                                  nullptr, nullptr, &server_, nullptr, &output, nullptr, nullptr))
      throw std::runtime_error("Xvfb is not installed");
    // The number comes once the server is ready.
    for (char digit = 0; read(output, &digit, 1) == 1 && digit != '\n';)
      name_ += digit;
    close(output);
  }

  ~VirtualDisplay() {
    kill(server_, SIGTERM);
    waitpid(server_, nullptr, 0);
  }

  const std::string& name() const { return name_; }

 private:
  GPid server_ = 0;
  std::string name_ = ":";
};

TEST(SpotClick, WorksInARealWindow) {
  const VirtualDisplay display;
  ASSERT_NE(display.name(), ":");
  Pipeline pipeline(
      canvasSource("") +
      " ! spotclick ! spotoverlay ! videoconvert ! ximagesink display=" + display.name());
  attachScenes(pipeline, numbered);
  gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
  awaitPreroll(pipeline);

  const std::string clicks = "env DISPLAY=" + display.name() +
                             " xdotool mousemove 20 20 click 1 mousemove 130 110 click 1";
  ASSERT_TRUE(g_spawn_command_line_sync(clicks.c_str(), nullptr, nullptr, nullptr, nullptr));
  while (pipeline.messages("spot-click").empty() &&
         pipeline.receive(60 * GST_SECOND) != GST_MESSAGE_UNKNOWN) {
  }
  EXPECT_THAT(told(pipeline.messages("spot-click")), ElementsAre("face 1 at 0"));
}

}  // namespace
}  // namespace spot::test
