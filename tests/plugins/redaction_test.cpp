// SPDX-License-Identifier: LGPL-2.1-or-later
// Real detectors ahead of spoteffect at its defaults: no face that is pasted in is left clear.
#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <random>

#include "cascade_detector/classes.h"
#include "network_detector/network.h"
#include "support/files.h"
#include "support/harness.h"
#include "support/stage.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;

constexpr Size kSize{480, 272};
constexpr Duration kPeriod = 40ms;
const std::string kFill = " ! spoteffect effect=fill color=0xFFFFFF";

/// Whether the face in `box`, an oval a fifth narrower, is all white in an I420 frame of `size`.
bool hidden(const BufferPtr& frame, const BoxF& box, Size size) {
  const std::string bytes = textOf(frame.get());
  for (int step = 0; step < 16; ++step) {
    for (const float radius : {0.F, 0.25F, 0.48F}) {
      const float angle = float(step) * std::numbers::pi_v<float> / 8;
      const auto x = int(box.center().x + radius * 0.8F * box.width * std::cos(angle));
      const auto y = int(box.center().y + radius * box.height * std::sin(angle));
      if (std::uint8_t(bytes.at(y * GST_ROUND_UP_4(size.width) + x)) < 235)
        return false;
    }
  }
  return true;
}

/// Grey, as the pasted head is.
OwnedFrame withoutColor(const char* sample) {
  OwnedFrame frame = readClip(samplePath(sample), {.size = kSize}).frames[0];
  for (const int plane : {1, 2}) {
    for (int y = 0; y < kSize.height / 2; ++y)
      std::fill_n(frame.plane(plane).row(y), kSize.width / 2, 128);
  }
  return frame;
}

/// Two views without a face, between which a change is a cut.
const OwnedFrame& backdrop(int shot) {
  static const std::array kViews = {withoutColor("building.jpg"), withoutColor("aero1.jpg")};
  return kViews.at(shot % 2);
}

/// Plays frames through a line, and remembers the faces in each by its timestamp.
class Screening {
 public:
  explicit Screening(const std::string& analysis, Size shown = kSize)
      : harness(analysis + " ! videoscale ! capsfilter caps=" + videoCaps(shown) + kFill,
                videoCaps(kSize)),
        shown_(shown) {}

  void show(const OwnedFrame& frame, const std::vector<BoxF>& faces) {
    BufferPtr buffer = toBuffer(frame);
    buffer->pts = time.count();
    buffer->duration = kPeriod.count();
    faces_[buffer->pts] = faces;
    ASSERT_EQ(harness.push(std::move(buffer)), GST_FLOW_OK) << harness.error();
    time += kPeriod;
  }

  /// Ends the stream, and gives the numbers of the frames that have a face in the clear.
  std::vector<int> leaks() {
    harness.end();
    EXPECT_EQ(harness.error(), "");
    std::vector<int> frames;
    while (const BufferPtr frame = harness.pull()) {
      for (const BoxF& face : faces_.at(frame->pts)) {
        ++checked;
        if (!hidden(frame, rescaled(face, kSize, shown_), shown_))
          frames.push_back(int(Duration(frame->pts) / kPeriod));
      }
    }
    return frames;
  }

  Harness harness;
  Duration time{};
  int checked = 0;

 private:
  Size shown_;
  std::map<GstClockTime, std::vector<BoxF>> faces_;
};

/// spotter's two set-ups without its queue, so that they run on the calling thread.
class Redaction : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (usesNetwork() && !network_detector::modelsPresent("face"))
      GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  }

  static bool usesNetwork() { return GetParam() == std::string("network"); }

  static std::string analysis() {
    return std::string("spotbackground ! spotdetect min-size=39 search-period=320000000 ") +
           (usesNetwork()
                ? "networks=face"
                : std::string("close-look=true cascades=") + cascade_detector::kFaceCascades) +
           " ! spottrack";
  }
};

INSTANTIATE_TEST_SUITE_P(Each, Redaction, testing::Values("cascade", "network"),
                         [](const auto& detector) { return detector.param; });

TEST_P(Redaction, NoFaceIsClearAroundCutsGapsSeeksStallsAndScalers) {
  int checked = 0;
  // From 13 on, a face takes the place of a different one, or shows where another has just left.
  for (const unsigned seed : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 32, 49, 106, 147}) {
    std::mt19937 random(seed);
    const auto below = [&](int end) { return int(random() % end); };
    const bool live = seed % 2 == 1;
    Screening screening(analysis(), std::array{kSize, Size{240, 136}, Size{720, 408}}[seed % 3]);
    gst_harness_set_live(screening.harness.get(), live);
    gst_harness_push_upstream_event(screening.harness.get(), gst_event_new_latency(0));

    // Each half of the picture has one face at a time, for a number of frames.
    struct Visit {
      BoxF box;
      int left = 0;
    };
    std::array<Visit, 2> visits;
    int shot = 0;
    Duration clock{};
    for (int frame = 0; frame < 60; ++frame) {
      switch (below(40)) {
        case 0:
        case 1:
          ++shot;
          break;
        case 2:
          gst_harness_push_event(screening.harness.get(),
                                 gst_event_new_gap(screening.time.count(), 10 * kPeriod.count()));
          screening.time += 10 * kPeriod;
          break;
        case 3:
          if (!live)
            screening.harness.seek(screening.time += 10s);
          break;
        case 4:
          clock = std::max(clock, screening.time + (100 + below(400)) * 1ms);
          break;
        default:
          break;
      }
      std::vector<BoxF> faces;
      for (int half = 0; half < 2; ++half) {
        Visit& visit = visits.at(half);
        if (--visit.left < 0 && below(5) == 0) {
          const int side = 48 + below(60);
          visit = {
              toFloat({240 * half + 30 + below(180 - side), 30 + below(210 - side), side, side}),
              1 << below(4)};
        }
        if (visit.left > 0)
          faces.push_back(visit.box);
      }
      clock = std::max(clock, screening.time);
      gst_harness_set_time(screening.harness.get(), clock.count());
      screening.show(staged(backdrop(shot), faces), faces);
    }
    EXPECT_THAT(screening.leaks(), IsEmpty()) << "seed " << seed;
    checked += screening.checked;
  }
  EXPECT_GT(checked, 400);
}

TEST_P(Redaction, AFaceThatFadesInIsHiddenBeforeItCanBeMadeOut) {
  constexpr BoxF kFace{200, 90, 50, 50};
  constexpr int kFrames = 100;
  const OwnedFrame full = staged(kSize, {kFace});
  Screening screening(analysis());
  for (int frame = 0; frame < kFrames; ++frame) {
    OwnedFrame faded(kSize);
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x)
        faded.plane(0).at(x, y) += (full.luma().at(x, y) - 128) * frame / kFrames;
    }
    screening.show(faded, frame < kFrames / 5 ? std::vector<BoxF>{} : std::vector{kFace});
  }
  EXPECT_THAT(screening.leaks(), IsEmpty());
}

TEST_P(Redaction, WhatWasExportedForItReplaysToTheSamePixels) {
  const Scratch scratch;
  const std::string file = quoted(scratch.path("objects.jsonl"));
  const std::string source =
      decoded(samplePath("Megamind.avi")) + " ! videoscale ! video/x-raw,width=360,height=264";
  const std::string spotter = source + " ! spotter detector=" + GetParam();
  Pipeline exporting(spotter + " ! spotexport unconfirmed=true ! filesink location=" + file);
  ASSERT_TRUE(exporting.run()) << exporting.error();
  exporting.stop();

  const auto hashesOf = [](const std::string& line) {
    std::vector<size_t> hashes;
    Pipeline pipeline(line + " ! identity name=out ! fakesink");
    pipeline.onBuffer("out", [&](GstBuffer* frame) {
      hashes.push_back(std::hash<std::string>()(textOf(frame)));
    });
    EXPECT_TRUE(pipeline.run()) << pipeline.error();
    EXPECT_THAT(pipeline.warnings(), IsEmpty());
    return hashes;
  };
  const std::vector<size_t> direct = hashesOf(spotter + " ! spoteffect");
  EXPECT_NE(direct, hashesOf(source));
  EXPECT_EQ(hashesOf(source + " ! spotimport location=" + file + " ! spoteffect"), direct);
}

TEST(ThoroughSearch, FindsAFaceOnItsSideOrUpsideDown) {
  if (!network_detector::modelsPresent("face"))
    GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  constexpr BoxF kFace{100, 90, 70, 70};
  const OwnedFrame upright = staged(backdrop(0), {kFace});
  const std::pair<const char*, Orientation> turns[] = {
      {"90r", {true, true, false}}, {"180", {false, true, true}}, {"90l", {true, false, true}}};
  for (const auto& [method, turn] : turns) {
    Harness harness(
        std::string("videoflip video-direction=") + method +
            " ! spotbackground ! spotdetect networks=face search-period=320000000 ! spottrack" +
            kFill,
        videoCaps(kSize));
    for (int frame = 0; frame < 20; ++frame)
      harness.push(toBuffer(frame < 5 ? backdrop(0) : upright));
    harness.end();
    const Mapping turning(kSize, 1, turn);
    for (int frame = 0; frame < 20; ++frame) {
      const BufferPtr out = harness.pull();
      ASSERT_TRUE(out) << harness.error();
      EXPECT_TRUE(frame < 5 || hidden(out, turning.toPicture(kFace), turning.pictureSize()))
          << method << frame;
    }
  }
}

/// The least size that the first frame was searched for.
float leastSizeAheadOf(const std::string& rest) {
  Pipeline pipeline(
      "videotestsrc num-buffers=1 ! video/x-raw,width=640,height=360 ! "
      "spotdetect name=detect networks=face min-size=39 ! identity name=found ! " +
      rest);
  float size = 0;
  pipeline.onBuffer("found", [&](GstBuffer* frame) {
    size = coverageOf(readScene(frame).value_or(Scene{})).minSize;
  });
  EXPECT_TRUE(pipeline.run()) << pipeline.error();
  return size;
}

TEST(ThoroughSearch, IsAskedForByWhateverHidesDownstream) {
  if (!network_detector::modelsPresent("face"))
    GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  EXPECT_EQ(leastSizeAheadOf("spotexport ! fakesink"), 39);
  EXPECT_EQ(leastSizeAheadOf("spoteffect effect=light ! fakesink"), 39);
  EXPECT_EQ(leastSizeAheadOf("spoteffect thorough=false ! fakesink"), 39);
  EXPECT_EQ(leastSizeAheadOf("queue ! spoteffect ! fakesink"), 16);
  EXPECT_EQ(leastSizeAheadOf("spotexport unconfirmed=true ! fakesink"), 16);
  EXPECT_EQ(leastSizeAheadOf("tee name=t ! queue ! spoteffect thorough=false ! fakesink "
                             "t. ! queue ! spoteffect ! fakesink"),
            16);
}

}  // namespace
}  // namespace spot::test
