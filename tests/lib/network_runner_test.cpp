// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include <opencv2/dnn.hpp>

#include "base/error.h"
#include "network/runner.h"
#include "plain_frame.h"
#include "plain_network.h"
#include "support/footage.h"

namespace {
thread_local long allocations = 0;
}

// Counts allocations. The sanitizers bring their own operators, which stay.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// NOLINTBEGIN(misc-new-delete-overloads): the library's operator delete calls free().
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  return std::aligned_alloc(std::size_t(alignment), size);
}
// NOLINTEND(misc-new-delete-overloads)
#endif

namespace spot::network {
namespace {

using test::likeYolox;
using test::likeYunet;
using test::PlainNetwork;
using test::randomBgr;
using Values = std::vector<float>;

constexpr std::array kNetworks{likeYunet, likeYolox};

std::shared_ptr<const Model> modelOf(const PlainNetwork& net, const std::vector<int>& keep = {}) {
  return std::make_shared<Model>(net.file(), "generated", keep);
}

/// Some channels of a head, cell by cell.
Values valuesOf(const Head& head, int first, int count) {
  Values values;
  for (int y = 0; y < head.rows; ++y)
    for (int x = 0; x < head.columns; ++x)
      std::ranges::copy(head.cell(x, y).subspan(first, count), std::back_inserter(values));
  return values;
}

Values valuesOf(std::span<const Head> heads) {
  Values values;
  for (const Head& head : heads)
    std::ranges::copy(valuesOf(head, 0, head.channels), std::back_inserter(values));
  return values;
}

/// The heads in the order of a generated file's outputs, which come a stride at a time.
Values asOutputs(std::span<const Head> heads, const PlainNetwork& net) {
  Values values;
  auto output = net.outputs().begin();
  for (const Head& head : heads)
    for (int first = 0; first < head.channels; first += output++->channels)
      std::ranges::copy(valuesOf(head, first, output->channels), std::back_inserter(values));
  return values;
}

Values plainOutputs(const PlainNetwork& net) {
  Values values;
  for (const auto& output : net.outputs())
    for (int cell = 0; cell < output.size.width * output.size.height; ++cell)
      for (int c = 0; c < output.channels; ++c)
        values.push_back(output.at(c, cell % output.size.width, cell / output.size.width));
  return values;
}

Values openCvOutputs(cv::dnn::Net net, std::vector<std::uint8_t> bgr, Size size,
                     const std::vector<std::string>& names) {
  net.setInput(cv::dnn::blobFromImage(cv::Mat(size.height, size.width, CV_8UC3, bgr.data())));
  std::vector<cv::Mat> outputs;
  net.forward(outputs, names);
  Values values;
  for (const cv::Mat& output : outputs)
    values.insert(values.end(), output.ptr<float>(), output.ptr<float>() + output.total());
  return values;
}

/// Allows for the rounding of the 16-bit convolutions, which adds up from layer to layer.
void expectClose(const Values& values, const Values& expected) {
  ASSERT_EQ(values.size(), expected.size());
  ASSERT_GT(std::ranges::max(expected) - std::ranges::min(expected), 1);
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_NEAR(values[i], expected[i], 0.04) << "value " << i;
    total += std::abs(values[i] - expected[i]);
  }
  EXPECT_LT(total / values.size(), 1e-3);
}

TEST(NetworkRunner, MatchesThePlainTwinWithTheSameBitsWhereverThereIsFma) {
  for (const auto make : kNetworks) {
    for (const Size size : {Size{32, 32}, Size{224, 96}, Size{32, 352}}) {
      SCOPED_TRACE(testing::Message() << size.width << "x" << size.height);
      const PlainNetwork net = make(size);
      Runner runner(modelOf(net));
      Values firstFused;
      test::forEachTarget([&] {
        const Values values = asOutputs(runner.run(randomBgr(size), size), net);
        expectClose(values, plainOutputs(net));
        // A better target has a lower bit, and newer Highways have more of the poorer ones.
        const bool fused = hwy::SupportedTargets() < (HWY_ARCH_X86 ? HWY_SSE4 : HWY_EMU128);
        if (fused && firstFused.empty())
          firstFused = values;
        EXPECT_TRUE(!fused || values == firstFused);
      });
    }
  }
}

TEST(NetworkRunner, IntegerSumsDoNotOverflowWhenEveryProductIsLargest) {
  const Size size{32, 32};
  for (const int channels : {32, 1024}) {
    PlainNetwork net(size);
    const auto uniform = [&](const std::string& in, int from, int to, float weight, float bias) {
      return net.node("Conv", {in, net.constant({to, from, 1, 1}, Values(to * from, weight)),
                               net.constant({to}, Values(to, bias))});
    };
    const auto stem = net.conv(net.input(), 1, 3, 2);
    const float value = std::nextafter(2.0F, 0.0F);
    net.output(
        {uniform(uniform(stem.name, 1, channels, 0, value), channels, 1, 3, 0), 1, stem.size});
    Runner runner(modelOf(net));
    test::forEachTarget([&] {
      EXPECT_NEAR(runner.run(randomBgr(size), size)[0].cell(3, 5)[0] / channels, 3 * value, 0.02);
    });
  }
}

TEST(NetworkRunner, MatchesOpenCv) {
  const Size size{96, 64};
  for (const auto make : kNetworks) {
    const PlainNetwork net = make(size);
    const std::string file = net.file();
    std::vector<std::string> names;
    for (const auto& output : net.outputs())
      names.push_back(output.name);
    expectClose(asOutputs(Runner(modelOf(net)).run(randomBgr(size), size), net),
                openCvOutputs(cv::dnn::readNetFromONNX(file.data(), file.size()), randomBgr(size),
                              size, names));
  }
}

/// A face from OpenCV's samples, as a runner would sample it.
std::vector<std::uint8_t> photograph(Size size) {
  const auto clip = test::readClip(test::samplePath("Megamind.avi"), {.frames = 1, .first = 40});
  const Picture picture = clip.frames[0].picture();
  BgrSampler sampler;
  std::vector<std::uint8_t> bgr;
  for (int y = 0; y < size.height; ++y) {
    const auto row = sampler.sample(picture, {BoxF::of(picture.size()), size}, y, 1);
    bgr.insert(bgr.end(), row.data, row.data + row.width);
  }
  return bgr;
}

TEST(NetworkRunner, YunetMatchesOpenCv) {
  const auto path = findModel("yunet_n_320_320.onnx");
  if (!path)
    GTEST_SKIP() << "Run tools/fetch-models.";
  const Size size{320, 320};
  const auto bgr = photograph(size);
  Runner runner(Model::load(*path));
  Values values;
  std::vector<std::string> names;
  for (const Head& head : runner.run(bgr, size)) {
    for (int first = 0; const auto& [name, count] :
                        {std::pair("cls_", 1), {"obj_", 1}, {"bbox_", 4}, {"kps_", 10}}) {
      names.push_back(name + std::to_string(head.stride));
      std::ranges::copy(valuesOf(head, first, count), std::back_inserter(values));
      first += count;
    }
  }
  expectClose(values, openCvOutputs(cv::dnn::readNetFromONNX(*path), bgr, size, names));
}

TEST(NetworkRunner, YoloxMatchesOpenCv) {
  const auto path = findModel("yolox_nano.onnx");
  if (!path)
    GTEST_SKIP() << "Run tools/fetch-models.";
  const Size size{416, 416};
  const auto bgr = photograph(size);
  expectClose(valuesOf(Runner(Model::load(*path)).run(bgr, size)),
              openCvOutputs(cv::dnn::readNetFromONNX(*path), bgr, size, {"output"}));
}

TEST(NetworkRunner, KeepsOnlyTheChannelsAskedFor) {
  const Size size{64, 64};
  const std::vector keep{0, 1, 2, 3, 4, 17, 7, 7};
  for (const auto make : kNetworks) {
    const PlainNetwork net = make(size);
    Runner whole(modelOf(net));
    Runner part(modelOf(net, keep));
    whole.run(randomBgr(size), size);
    part.run(randomBgr(size), size);
    for (int head = 0; head < 2; ++head) {
      ASSERT_EQ(part.heads()[head].channels, int(keep.size()));
      for (int i = 0; i < int(keep.size()); ++i)
        EXPECT_EQ(valuesOf(part.heads()[head], i, 1), valuesOf(whole.heads()[head], keep[i], 1));
    }
  }
}

TEST(NetworkRunner, RunsOnWhatTheSamplerGivesOfEveryFormat) {
  const BgrSampler::View view{{-9.5F, 4, 150, 99}, {64, 32}, 114};
  Runner runner(modelOf(likeYunet({32, 32})));
  test::forEachFrame({120, 90}, [&](test::PlainFrame& frame) {
    const Picture picture(frame.frame());
    BgrSampler sampler;
    std::vector<std::uint8_t> bgr;
    for (int y = 0; y < view.size.height; ++y) {
      const auto row = sampler.sample(picture, view, y, 1);
      bgr.insert(bgr.end(), row.data, row.data + row.width);
    }
    const Values expected = valuesOf(runner.run(bgr, view.size));
    EXPECT_EQ(valuesOf(runner.run(picture, view.window, view.size, view.outside)), expected);
  });
}

class NetworkPass : public testing::TestWithParam<PlainNetwork (*)(Size)> {
 protected:
  static constexpr Size kInput{256, 640};
  static constexpr BoxF kWindow{0, 0, 256, 640};

  Values wholePass() const { return valuesOf(Runner(model_).run(picture_, kWindow, kInput)); }

  std::shared_ptr<const Model> model_ = modelOf(GetParam()({32, 32}));
  test::PlainFrame frame_{test::kGray8, kInput};
  Picture picture_{frame_.frame()};
};

INSTANTIATE_TEST_SUITE_P(Networks, NetworkPass, testing::ValuesIn(kNetworks));

TEST_P(NetworkPass, InSharesOfTheWorkEqualsAWholeOne) {
  Runner runner(model_);
  runner.start(kWindow, kInput);
  for (int part = 1; part <= 8; ++part) {
    EXPECT_FALSE(runner.finished());
    runner.advanceToShare(picture_, part / 8.0);
    EXPECT_NEAR(runner.shareDone(), part / 8.0, 0.03);
  }
  EXPECT_TRUE(runner.finished());
  EXPECT_EQ(valuesOf(runner.heads()), wholePass());
}

TEST_P(NetworkPass, IsTheSameAtEveryThreadCount) {
  for (const int threads : {1, 2, 3, 8}) {
    Workers workers(threads);
    EXPECT_EQ(valuesOf(Runner(model_, &workers).run(picture_, kWindow, kInput)), wholePass());
  }
}

TEST_P(NetworkPass, IsTheSameAfterOtherSizesAndAnAbandonedPass) {
  Runner runner(model_);
  runner.run(picture_, kWindow, {64, 64});
  runner.start(kWindow, {352, 96});
  runner.advanceToShare(picture_, 0.5);
  EXPECT_EQ(valuesOf(runner.run(picture_, kWindow, kInput)), wholePass());
}

TEST_P(NetworkPass, AllocatesNothingAtASizeThatItHasHad) {
  Runner runner(model_);
  const auto allocationsOfPasses = [&] {
    const long before = allocations;
    for (const Size size : {Size{96, 64}, Size{640, 32}, Size{32, 352}, Size{64, 64}})
      runner.run(picture_, kWindow, size);
    return allocations - before;
  };
  if (allocationsOfPasses() == 0)
    GTEST_SKIP() << "Allocations are not counted under a sanitizer.";
  EXPECT_EQ(allocationsOfPasses(), 0);
}

TEST(NetworkRunner, RefusesAPassThatNeedsTooMuchMemory) {
  PlainNetwork net({32, 32});
  net.output(net.conv(net.input(), 1024, 3, 2));
  Runner runner(modelOf(net));
  runner.start({}, {32, 32});
  EXPECT_THAT(
      [&] {
        runner.start({}, {2048, 1024});
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("more than 1 GiB")));
  EXPECT_TRUE(runner.finished());
  EXPECT_EQ(runner.run(randomBgr({32, 32}), {32, 32})[0].rows, 16);
}

TEST_P(NetworkPass, RefusesOtherSizesAndGoesOn) {
  Runner runner(model_);
  for (const Size size : {Size{}, Size{-32, 32}, Size{64, 48}, Size{4128, 32}}) {
    EXPECT_THAT([&] { runner.start(kWindow, size); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("multiple of 32")));
  }
  EXPECT_THROW(runner.run(randomBgr({32, 32}), {64, 32}), Error);
  EXPECT_EQ(valuesOf(runner.run(picture_, kWindow, kInput)), wholePass());
}

}  // namespace
}  // namespace spot::network
