// SPDX-License-Identifier: LGPL-2.1-or-later
// The embedding network's operators, and the pair of files that it comes in.
#include <gmock/gmock.h>

#include <cstring>
#include <opencv2/dnn.hpp>
#include <sstream>

#include "base/error.h"
#include "network/runner.h"
#include "plain_network.h"
#include "support/files.h"
#include "support/targets.h"

namespace spot::network {
namespace {

using test::likeEmbedder;
using test::PlainNetwork;
using test::randomBgr;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Values = std::vector<float>;

constexpr Size kSize{32, 32};

/// Writes a generated network as OpenVINO's converter does: constants of 16 bits that are widened,
/// and biases that are added by layers of their own.
class OpenVinoWriter {
 public:
  explicit OpenVinoWriter(const PlainNetwork& net) : constants_(net.constants()) {
    layer(net.input().name, "Parameter", "", {});
    for (const PlainNetwork::Node& node : net.nodes()) {
      if (node.op == "Transpose")
        layer("result", "Result", "", node.inputs);
      else if (node.op != "Reshape")
        translate(node);
    }
  }

  openvino::Files files() const {
    return {"<?xml version='1.0'?><net><layers>" + layers_.str() + "</layers><edges>" +
                edges_.str() + "</edges></net>",
            weights_};
  }

 private:
  static std::string attribute(const char* name, const Integers& values) {
    std::ostringstream text;
    text << ' ' << name << "='";
    for (const char* comma = ""; const std::int64_t value : values)
      text << std::exchange(comma, ", ") << value;
    return text.str() + "'";
  }

  void translate(PlainNetwork::Node node) {
    auto& lists = node.attributes.lists;
    if (node.op != "Conv") {
      const std::map<std::string, std::string> names{
          {"Mul", "Multiply"}, {"PRelu", "PReLU"}, {"AveragePool", "AvgPool"}};
      return layer(node.name, names.contains(node.op) ? names.at(node.op) : node.op,
                   attribute("kernel", lists["kernel_shape"]), node.inputs);
    }
    const bool grouped = node.attributes.numbers["group"] > 1;
    Integers& shape = constants_[node.inputs[1]].first;
    constants_[node.inputs[2]].first = {1, shape[0], 1, 1};
    if (grouped)
      shape.insert(shape.begin() + 1, 1);
    const Integers pads(2, lists["pads"][0]);
    layer("bare" + node.name, grouped ? "GroupConvolution" : "Convolution",
          attribute("strides", lists["strides"]) + attribute("pads_begin", pads) +
              attribute("pads_end", pads) + " auto_pad='explicit'",
          {node.inputs[0], node.inputs[1]});
    layer(node.name, "Add", "", {"bare" + node.name, node.inputs[2]});
  }

  void constant(const std::string& name) {
    const auto& [shape, values] = constants_[name];
    layers_ << "<layer id='half" << name << "' type='Const'><data element_type='f16'"
            << attribute("shape", shape) << " offset='" << weights_.size() << "' size='"
            << 2 * values.size() << "'/></layer>\n<layer id='" << name << "' type='Convert'/>\n";
    edge("half" + name, name, 0);
    cv::Mat halves;
    cv::Mat(values).convertTo(halves, CV_16F);
    weights_.append(halves.ptr<char>(), 2 * values.size());
  }

  void edge(const std::string& from, const std::string& to, int port) {
    edges_ << "<edge from-layer='" << from << "' to-layer='" << to << "' to-port='" << port
           << "'/>\n";
  }

  void layer(const std::string& name, const std::string& type, const std::string& data,
             const std::vector<std::string>& inputs) {
    // The last port first, since their order in the file means nothing.
    for (int port = int(inputs.size()); port-- > 0;) {
      if (constants_.contains(inputs[port]))
        constant(inputs[port]);
      edge(inputs[port], name, port);
    }
    layers_ << "<layer id='" << name << "' type='" << type << "'><data" << data << "/></layer>\n";
  }

  std::map<std::string, std::pair<Integers, Values>> constants_;
  std::ostringstream layers_;
  std::ostringstream edges_;
  std::string weights_;
};

Values outputOf(std::shared_ptr<const Model> model, Size size, Workers* workers = nullptr) {
  Runner runner(std::move(model), workers);
  const std::span<const float> cell = runner.run(randomBgr(size), size)[0].cell(0, 0);
  return {cell.begin(), cell.end()};
}

TEST(EmbeddingNetwork, MatchesThePlainTwinOnEveryTargetAndThreadCount) {
  for (const Size size : {kSize, Size{128, 128}}) {
    const PlainNetwork net = likeEmbedder(size);
    const Values& expected = net.outputs()[0].values;
    ASSERT_GT(std::ranges::max(expected) - std::ranges::min(expected), 1);
    const auto model = std::make_shared<Model>(net.file(), "generated");
    EXPECT_EQ(model->inputSide(), size.width);
    Workers workers(3);
    test::forEachTarget([&] {
      EXPECT_THAT(outputOf(model, size), Pointwise(FloatNear(0.005F), expected));
      EXPECT_EQ(outputOf(model, size, &workers), outputOf(model, size));
    });
  }
}

TEST(EmbeddingNetwork, MatchesOpenCv) {
  const std::string file = likeEmbedder(kSize).file();
  std::vector<std::uint8_t> bgr = randomBgr(kSize);
  cv::dnn::Net oracle = cv::dnn::readNetFromONNX(file.data(), file.size());
  oracle.setInput(cv::dnn::blobFromImage(cv::Mat(kSize.height, kSize.width, CV_8UC3, bgr.data())));
  const cv::Mat output = oracle.forward();
  EXPECT_THAT(outputOf(std::make_shared<Model>(file, "generated"), kSize),
              Pointwise(FloatNear(0.005F), Values(output.begin<float>(), output.end<float>())));
}

// The values are those of OpenVINO 2026.5 in 32-bit floats, for the first channels.
TEST(EmbeddingNetwork, TheRealOneMatchesOpenVino) {
  const auto path = findModel("face-reidentification-retail-0095.xml");
  if (!path)
    GTEST_SKIP() << "Run tools/fetch-models.";
  const Values expected{-0.004F, -0.204F, -0.930F, -1.036F, -1.115F, 0.442F, 0.493F,  0.524F,
                        0.076F,  -0.434F, -0.201F, -0.517F, 0.031F,  0.549F, -0.273F, -0.186F,
                        0.508F,  0.133F,  0.259F,  0.049F,  1.047F,  0.720F, -0.214F, -0.067F};
  test::forEachTarget([&] {
    Values values = outputOf(Model::load(*path), {128, 128});
    ASSERT_EQ(values.size(), 256U);
    values.resize(expected.size());
    EXPECT_THAT(values, Pointwise(FloatNear(0.01F), expected));
  });
}

TEST(EmbeddingNetwork, TakesOneSizeOfInput) {
  const auto model = std::make_shared<Model>(likeEmbedder({64, 64}).file(), "generated");
  for (const Size size : {kSize, Size{64, 128}}) {
    EXPECT_THAT([&] { outputOf(model, size); },
                testing::ThrowsMessage<Error>(HasSubstr("only 64 pixels")));
  }
}

TEST(OpenVinoFiles, AreReadAsAPairAndAgainWhenEitherChanges) {
  const PlainNetwork net = likeEmbedder(kSize);
  const openvino::Files files = OpenVinoWriter(net).files();
  const test::Scratch scratch;
  const std::string path = scratch.write("a.xml", files.xml);
  EXPECT_THAT([&] { Model::load(path); },
              testing::ThrowsMessage<Error>(HasSubstr("a.bin\": No such file")));
  scratch.write("a.bin", files.weights);
  const auto model = Model::load(path);
  EXPECT_THAT(outputOf(model, kSize), Pointwise(FloatNear(0.01F), net.outputs()[0].values));
  EXPECT_EQ(Model::load(path), model);
  scratch.write("a.bin", files.weights.substr(0, 999));
  EXPECT_THAT([&] { Model::load(path); },
              testing::ThrowsMessage<Error>(HasSubstr(".bin file is cut short")));
}

TEST(OpenVinoFiles, AreRefusedWithTheCauseAndTheRemedy) {
  const openvino::Files sound = OpenVinoWriter(likeEmbedder(kSize)).files();
  const auto expectRefusal = [](const openvino::Files& files, const std::string& cause) {
    EXPECT_THAT([&] { Model(files, "odd.xml"); },
                testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr("odd.xml"), HasSubstr(cause),
                                                             HasSubstr("tools/fetch-models"))));
  };
  for (const std::string& xml :
       {std::string(), std::string("<html>Not found</html>"), sound.xml.substr(0, 2000)})
    expectRefusal({xml, sound.weights}, "not an OpenVINO network");
  expectRefusal({sound.xml, std::string(sound.weights.size(), '\x7E')}, "not finite");

  const std::array<const char*, 3> edits[] = {
      {"'Sigmoid'", "'SoftMax'", "\"SoftMax\", which is not supported"},
      {"'f16'", "'i8'", "not of 16-bit floats"},
      {"offset='0'", "offset='18446744073709551615'", "cut short"},
      {"shape='1, 3, 1, 1'", "shape='1, 4, 1, 1'", "size that it states"},
      {"shape='1, 3, 1, 1'", "shape='3, 1, 1, 1'", "for each colour"},
      {"strides='2, 2'", "strides='2, x'", "whole numbers"},
      {"'explicit'", "'same_upper'", "small square window"},
      {"kernel='8, 8'", "kernel='16, 16'", "for one input"},
      {"kernel='8, 8'", "kernel='2, 2'", "cover its map"},
      {"'Convolution'", "'GroupConvolution'", "weights of its own"},
      {"from-layer='input'", "from-layer='other'", "earlier operator"},
  };
  for (const auto& [from, to, cause] : edits) {
    openvino::Files files = sound;
    expectRefusal({files.xml.replace(files.xml.find(from), strlen(from), to), files.weights},
                  cause);
  }
}

}  // namespace
}  // namespace spot::network
