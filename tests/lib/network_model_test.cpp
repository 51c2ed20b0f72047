// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "network/runner.h"
#include "plain_network.h"
#include "support/files.h"
#include "support/models.h"

namespace spot::network {
namespace {

using test::PlainNetwork;
using testing::HasSubstr;
using Tensor = PlainNetwork::Tensor;

constexpr Size kSize{32, 32};

auto refusedFor(const std::string& name, const std::string& cause) {
  return testing::ThrowsMessage<Error>(
      testing::AllOf(HasSubstr(name), HasSubstr(cause), HasSubstr("tools/fetch-models")));
}

/// `addFault` continues a sound stem.
void expectRefusal(const std::string& cause, const auto& addFault) {
  PlainNetwork net(kSize);
  const Tensor stem = net.conv(net.input(), 4, 3, 2);
  addFault(net, stem);
  net.output(stem);
  EXPECT_THAT([&] { Model(net.file(), "odd.onnx"); }, refusedFor("odd.onnx", cause));
}

TEST(NetworkModel, HasOneHeadForEachStride) {
  using Shapes = std::vector<Model::HeadShape>;
  EXPECT_EQ(Model(test::likeYunet(kSize).file(), "").heads(), (Shapes{{8, 18}, {16, 18}}));
  EXPECT_EQ(Model(test::likeYolox(kSize).file(), "").heads(), (Shapes{{16, 40}, {32, 40}}));
}

TEST(NetworkModel, IsSharedWhileHeldAndUnchanged) {
  const test::Scratch scratch;
  const std::string path = scratch.write("a.onnx", test::likeYunet(kSize).file());
  const auto first = Model::load(path);
  EXPECT_EQ(Model::load(scratch.folder() + "/./a.onnx"), first);
  EXPECT_EQ(Model::load(path, {0, 1})->heads()[0].channels, 2);

  scratch.write("a.onnx", test::likeYolox(kSize).file());
  const std::weak_ptr second = Model::load(path);
  EXPECT_TRUE(second.expired());
  EXPECT_EQ(Model::load(path)->heads()[0].stride, 16);
  EXPECT_EQ(first->heads()[0].stride, 8);
}

TEST(NetworkModel, IsFoundInTheFoldersOfTheEnvironment) {
  const test::Scratch empty;
  const test::Scratch full;
  const std::string path = full.write("a.onnx", "");
  const test::ModelPath folders(empty.folder() + "::" + full.folder());
  EXPECT_EQ(findModel("a.onnx"), path);
  EXPECT_EQ(findModel("b.onnx"), std::nullopt);
}

TEST(NetworkModel, RefusesFilesThatAreNoModels) {
  const test::Scratch scratch;
  const std::string large = scratch.write("large", "");
  std::filesystem::resize_file(large, (16 << 20) + 1);
  const std::pair<std::string, std::string> cases[] = {
      {scratch.path("missing"), "No such file"},
      {scratch.folder(), "a folder"},
      {large, "larger than 16 MiB"},
      {scratch.write("empty", ""), "no ONNX graph"},
      {scratch.write("page", "<!DOCTYPE html><html>Not found</html>"), "not an ONNX file"},
      {scratch.write("half", test::likeYunet(kSize).file().substr(0, 9000)), "cut short"},
  };
  for (const auto& fault : cases)
    EXPECT_THAT([&] { Model::load(fault.first); }, refusedFor(fault.first, fault.second));
}

TEST(NetworkModel, RefusesOtherOperatorsByName) {
  expectRefusal("\"Softmax\"", [](auto& net, auto& in) { net.node("Softmax", {in.name}); });
  expectRefusal("\"a?b\"", [](auto& net, auto& in) { net.node("a\nb", {in.name}); });
}

TEST(NetworkModel, RefusesOtherUsesOfItsOperators) {
  expectRefusal("3x3 and depthwise", [](auto& net, auto& in) { net.conv(in, 4, 3); });
  expectRefusal("3x3 and depthwise", [](auto& net, auto& in) { net.conv(in, 4, 5, 1, 4); });
  expectRefusal("halve the input", [](auto& net, auto&) { net.conv(net.input(), 4, 3); });
  expectRefusal("small square window", [](auto& net, auto& in) { net.maxPool(in, 17, 1); });
  expectRefusal("nothing else reads", [](auto& net, auto& in) { net.relu(in); });
  expectRefusal("no Sigmoid", [](auto& net, auto& in) { net.conv(net.sigmoid(in), 4); });
  expectRefusal("not read a Concat", [](auto& net, auto& in) {
    net.upsample(net.concat({in, in}));
  });
  expectRefusal("of the input", [](auto& net, auto& in) { net.phase(in, 0, 0); });
  expectRefusal("stride from 2 to 32", [](auto& net, auto& in) { net.upsample(in); });
  expectRefusal("one shape", [](auto& net, auto& in) { net.add(net.maxPool(in, 2, 2), in); });
  expectRefusal("one size", [](auto& net, auto& in) { net.concat({net.maxPool(in, 2, 2), in}); });
  expectRefusal("earlier operator", [](auto& net, auto&) { net.node("Sigmoid", {"nothing"}); });
  expectRefusal("1024 channels", [](auto& net, auto& in) { net.conv(in, 1025); });
}

TEST(NetworkModel, RefusesDamagedConstants) {
  expectRefusal("size that it states",
                [](auto& net, auto&) { net.constant({3}, std::vector{1.F}); });
  expectRefusal("not finite", [](auto& net, auto&) { net.constant({1}, std::vector{NAN}); });
  expectRefusal("fit its channels", [](auto& net, auto& in) {
    net.node("Conv", {in.name, net.constant({1, 2, 1, 1}, std::vector{1.F, 2.F})});
  });
}

TEST(NetworkModel, RefusesToKeepAChannelThatItLacks) {
  EXPECT_THAT(
      [] {
        Model(test::likeYunet(kSize).file(), "a.onnx", {0, 18});
      },
      refusedFor("a.onnx", "no channel 18"));
}

}  // namespace
}  // namespace spot::network
