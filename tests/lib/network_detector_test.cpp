// SPDX-License-Identifier: LGPL-2.1-or-later
// The network detector on generated models, which take any white spot for an object.
#include "network_detector/network_detector.h"

#include <gmock/gmock.h>

#include <set>

#include "background/segmenter.h"
#include "base/error.h"
#include "lib/plain_network.h"
#include "network_detector/candidates.h"
#include "support/coverage.h"
#include "support/files.h"
#include "support/footage.h"
#include "support/models.h"

namespace spot::network_detector {
namespace {

using namespace std::chrono_literals;
using test::OwnedFrame;
using test::PlainNetwork;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// A channel of a head is its bias, plus its gain times the brightest level in the cell.
struct Channel {
  float bias = 0;
  float gain = 0;
};
constexpr Channel kWhite{-24, 0.11F};
constexpr Channel kNever{-20, 0};

struct Output {
  std::vector<Channel> channels;
  bool sigmoid = false;
};

/// Only its finest head finds anything.
std::string spotModel(const std::vector<Output>& outputs) {
  PlainNetwork net({32, 32});
  const auto conv = [&](const std::string& in, std::int64_t depth, std::int64_t size,
                        const std::vector<Channel>& channels) {
    std::vector<float> weights;
    std::vector<float> biases;
    for (const Channel& channel : channels) {
      weights.insert(weights.end(), depth * size * size, channel.gain / float(depth * size * size));
      biases.push_back(channel.bias);
    }
    const auto count = std::ssize(channels);
    const std::int64_t step = size == 3 ? 2 : 1;
    return net.node(
        "Conv",
        {in, net.constant({count, depth, size, size}, weights), net.constant({count}, biases)},
        {{{"kernel_shape", {size, size}},
          {"strides", {step, step}},
          {"pads", PlainNetwork::Integers(4, size / 2)}}});
  };
  const auto halved = [&](const std::string& in) {
    return net.node("MaxPool", {in},
                    {{{"kernel_shape", {2, 2}}, {"strides", {2, 2}}, {"pads", {0, 0, 0, 0}}}});
  };
  std::string level = halved(conv(net.input().name, 3, 3, {{0, 1}}));
  for (const int stride : {8, 16, 32}) {
    level = halved(level);
    for (Output output : outputs) {
      if (stride > 8 && output.sigmoid)
        std::ranges::fill(output.channels, kNever);
      const std::string values = conv(level, 1, 1, output.channels);
      net.output({output.sigmoid ? net.node("Sigmoid", {values}) : values,
                  int(output.channels.size()),
                  {32 / stride, 32 / stride}});
    }
  }
  return net.file();
}

/// Centred on the cell, and four cells wide.
const Output kBox{{{0.5F}, {0.5F}, {1.386F}, {1.386F}}};

std::string faceModel() {
  return spotModel({{{kWhite}, true}, {{kWhite}, true}, kBox, {std::vector<Channel>(10, {0.5F})}});
}

/// It knows COCO's class `index`.
std::string objectModel(int index) {
  Output classes{std::vector(80, kNever), true};
  classes.channels[index] = kWhite;
  return spotModel({kBox, {{kWhite}, true}, classes});
}

constexpr Size kSize{640, 352};

OwnedFrame spotsAt(const std::vector<PointF>& spots, Size size = kSize) {
  OwnedFrame frame(size);
  for (const PointF& spot : spots) {
    const Box box = rounded(boxAround(spot, 6, 6));
    for (int y = box.y; y < box.bottom(); ++y)
      std::fill_n(&frame.plane(0).at(box.x, y), box.width, 255);
  }
  return frame;
}

MATCHER_P2(IsA, label, point, "") {
  return arg.label == label &&
         std::hypot(arg.box.center().x - point.x, arg.box.center().y - point.y) < 8;
}

class NetworkSearch : public testing::Test {
 protected:
  NetworkSearch() {
    scratch.write("yunet_n_320_320.onnx", faceModel());
    scratch.write("yolox_nano.onnx", objectModel(0));
  }

  void start(const char* labels, Duration period = {}) {
    search::Detectors detectors;
    addDetectors(loadNetworks(labels), detectors);
    searcher.emplace(std::move(detectors), search::SearchOptions{.minSize = 0, .period = period});
    segmenter.emplace();
  }

  Scene next(const OwnedFrame& frame) {
    background::Motion motion = segmenter->analyze(frame.luma(), Range::Full, 40ms, {});
    motion.cut = false;
    Scene scene;
    const search::SearchCounts counts =
        searcher->search({frame.picture(), 40ms, Pace::OnTime, workers}, &motion, scene);
    share = double(counts.windowsEvaluated) / double(counts.windowsPossible);
    return scene;
  }

  test::Scratch scratch;
  test::ModelPath path{scratch.folder()};
  Workers workers;
  std::optional<search::Searcher> searcher;
  std::optional<background::Segmenter> segmenter;
  double share = 0;
};

constexpr PointF kLeft{100, 100};
constexpr PointF kRight{500, 260};

TEST_F(NetworkSearch, AFaceHasLandmarksAndItsPersonAsParent) {
  start("Face; person");
  const Scene scene = next(spotsAt({kLeft}));
  ASSERT_THAT(scene.objects, ElementsAre(IsA("person", kLeft), IsA("face", kLeft)));
  EXPECT_EQ(scene.objects[1].parent, 0);
  EXPECT_FALSE(scene.objects[0].landmarks);
  EXPECT_NEAR(scene.objects[1].landmarks.value_or(Landmarks{})[2].x, kLeft.x, 8);
  EXPECT_EQ(test::coverageOf(scene, "person").lag, 0s);
  EXPECT_EQ(scene.coverage.find("car"), nullptr);
}

TEST_F(NetworkSearch, ANewcomerIsFoundWithinThePeriodInASmallCrop) {
  for (const char* label : {"face", "person"}) {
    for (int phase = 1; phase <= 8; ++phase) {
      start(label, 320ms);
      for (int frame = 0; frame < phase; ++frame)
        next(spotsAt({}));
      int frames = 0;
      while (frames < 20 && next(spotsAt({kRight})).objects.empty())
        ++frames;
      EXPECT_LT(frames, 8) << label << phase;
    }
  }
  start("person");
  next(spotsAt({}));
  EXPECT_THAT(next(spotsAt({kRight})).objects, ElementsAre(IsA("person", kRight)));
  EXPECT_LT(share, 0.2);
}

TEST_F(NetworkSearch, AStillObjectIsKeptForLittleAndOneThatLeavesIsDropped) {
  start("person", 160ms);
  double passes = 0;
  for (int frame = 0; frame < 250; ++frame) {
    const Scene scene = next(spotsAt({kLeft}));
    passes += share;
    if (frame % 25 == 12) {
      EXPECT_THAT(scene.objects, ElementsAre(IsA("person", kLeft))) << frame;
    }
  }
  EXPECT_LT(passes, 6);  // Of the 62 that the period allows.
  for (int frame = 0; frame < 5; ++frame)
    next(spotsAt({}));
  for (int frame = 0; frame < 25; ++frame)
    EXPECT_THAT(next(spotsAt({})).objects, IsEmpty());
}

TEST_F(NetworkSearch, LonePixelsOfNoiseCostNoCrop) {
  start("person");
  next(spotsAt({}));
  for (int frame = 0; frame < 10; ++frame) {
    OwnedFrame noisy = spotsAt({});
    for (int y = frame; y < noisy.size().height; y += 50) {
      for (int x = frame; x < noisy.size().width; x += 50)
        noisy.plane(0).at(x, y) += 60;
    }
    next(noisy);
    EXPECT_EQ(share, 0);
  }
}

TEST_F(NetworkSearch, ALargePictureIsSearchedInBands) {
  constexpr Size kLarge{1280, 1536};
  start("person", 320ms);
  next(spotsAt({}, kLarge));
  std::vector<PointF> spots;
  for (int x = 52, y = 36; y < kLarge.height; x += 48, y += 96)
    spots.push_back({float(x), float(y)});
  std::set<int> rows;
  for (int frame = 0; frame < 8; ++frame) {
    for (const Object& object : next(spotsAt(spots, kLarge)).objects)
      rows.insert(int(object.box.center().y) / 96);
    EXPECT_LT(share, 0.5);
  }
  EXPECT_EQ(rows.size(), spots.size());
}

TEST(Candidates, KeepAFaintFaceUntilThePictureChanges) {
  Traits traits{};
  traits.verifiesUpClose = true;
  traits.faintest = 0.3F;
  traits.faint = 0.4F;
  traits.likely = 0.6F;
  const Object face{{10, 10, 20, 20}, "face", 0.35F};
  Candidates candidates(traits, true);
  candidates.age(40ms, true);
  candidates.offer({{.object = face, .turn = {}}});
  Candidate& candidate = candidates.all().front();
  candidates.take(candidate, face, Pace::OnTime);
  for (const bool changed : {false, true}) {
    candidates.age(1s, changed);
    candidates.take(candidate, std::nullopt, Pace::OnTime);
    EXPECT_EQ(candidate.seen, !changed);
    EXPECT_EQ(candidates.leastScore(), changed ? traits.faint : traits.faintest);
  }
}

TEST_F(NetworkSearch, TakesAnyPictureSize) {
  start("face,person");
  for (const Size size : {Size{1, 1}, {2, 900}, {9000, 3}, {33, 33}})
    EXPECT_EQ(test::coverageOf(next(OwnedFrame(size))).lag, 0s);
}

TEST_F(NetworkSearch, APhoneIsACarOnlyWhereCarsAreWantedAndPhonesAreNot) {
  scratch.write("yolox_nano.onnx", objectModel(67));
  for (const auto& [labels, label] : {std::pair{"car", "car"}, {"car,cell phone", "cell phone"}}) {
    start(labels);
    EXPECT_THAT(next(spotsAt({kLeft})).objects, ElementsAre(IsA(label, kLeft)));
  }
  start("person");
  EXPECT_THAT(next(spotsAt({kLeft})).objects, IsEmpty());
}

TEST_F(NetworkSearch, NamesWhatIsWrong) {
  EXPECT_THAT(
      [] { loadNetworks("face,plate"); },
      ThrowsMessage<Error>(HasSubstr("no model finds \"plate\". Choose from face, person")));
  scratch.write("yunet_n_320_320.onnx", objectModel(0));
  EXPECT_THAT([] { loadNetworks("face"); }, ThrowsMessage<Error>(HasSubstr("is another model")));
  scratch.write("yolox_nano.onnx", "<html>");
  EXPECT_THAT([] { loadNetworks("car"); }, ThrowsMessage<Error>(HasSubstr("yolox_nano.onnx")));
}

}  // namespace
}  // namespace spot::network_detector
