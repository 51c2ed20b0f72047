// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes small ONNX files with random weights, and works out each operator as it is added: the
// plain twin of the network runner.
#pragma once

#include <cmath>
#include <map>
#include <numeric>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace spot::test {

inline std::vector<std::uint8_t> randomBgr(Size size) {
  std::mt19937 random(size.width + 3 * size.height);
  std::vector<std::uint8_t> bgr(3 * size.width * size.height);
  std::ranges::generate(bgr, [&] { return std::uint8_t(random()); });
  return bgr;
}

class PlainNetwork {
 public:
  using Integers = std::vector<std::int64_t>;

  struct Attributes {
    std::map<std::string, Integers> lists{};
    std::map<std::string, std::int64_t> numbers{};
    std::map<std::string, std::string> texts{};
  };

  struct Tensor {
    std::string name;
    int channels = 0;
    Size size;
    std::vector<float> values{};

    float at(int c, int x, int y) const { return values[(c * size.height + y) * size.width + x]; }
    bool has(int x, int y) const { return x >= 0 && x < size.width && y >= 0 && y < size.height; }
  };

  /// An operator as it was added.
  struct Node {
    std::string name;
    std::string op;
    std::vector<std::string> inputs;
    Attributes attributes;
  };

  /// Its input is randomBgr(size).
  explicit PlainNetwork(Size size) {
    const auto bgr = randomBgr(size);
    input_ = filled("input", 3, size,
                    [&](int c, int x, int y) { return bgr[3 * (y * size.width + x) + c]; });
    declare(11, input_.name, {1, 3, size.height, size.width});
  }

  const Tensor& input() const { return input_; }
  const std::vector<Tensor>& outputs() const { return outputs_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  /// The shape and the values of each constant of floats.
  const auto& constants() const { return constants_; }

  /// `gain` scales the weights, which otherwise keep the input's magnitude.
  Tensor conv(const Tensor& in, int channels, int size = 1, int step = 1, int groups = 1,
              float gain = 1) {
    const int depth = in.channels / groups;
    const bool global = step == size && size > 3;
    const int pad = global ? 0 : (size - 1) / 2;
    const auto weights =
        randoms(channels * depth * size * size, gain * 2 / size / std::sqrt(depth));
    const auto biases = randoms(channels, 1);
    auto lists = windowLists(size, step);
    lists["pads"] = Integers(4, pad);
    const auto name = node(
        "Conv",
        {in.name, constant({channels, depth, size, size}, weights), constant({channels}, biases)},
        {lists, {{"group", groups}}});
    return filled(name, channels, shrunk(in, step), [&](int c, int x, int y) {
      double sum = biases[c];
      for (int i = 0; i < depth * size * size; ++i) {
        const int u = x * step - pad + i % size;
        const int v = y * step - pad + i / size % size;
        const int from = c / (channels / groups) * depth + i / size / size;
        sum += in.has(u, v) ? weights[c * depth * size * size + i] * in.at(from, u, v) : 0;
      }
      return sum;
    });
  }
  Tensor depthwise(const Tensor& in, int step = 1) {
    return conv(in, in.channels, 3, step, in.channels);
  }

  Tensor maxPool(const Tensor& in, int size, int step) {
    const auto name = node("MaxPool", {in.name}, {windowLists(size, step)});
    return filled(name, in.channels, shrunk(in, step), [&](int c, int x, int y) {
      float most = -INFINITY;
      for (int i = 0; i < size * size; ++i) {
        const int u = x * step - (size - 1) / 2 + i % size;
        const int v = y * step - (size - 1) / 2 + i / size;
        most = in.has(u, v) ? std::max(most, in.at(c, u, v)) : most;
      }
      return most;
    });
  }

  Tensor globalAverage(const Tensor& in) {
    const Integers window{in.size.height, in.size.width};
    const int cells = in.size.width * in.size.height;
    const auto name = node("AveragePool", {in.name}, {{{"kernel_shape", window}}});
    return filled(name, in.channels, {1, 1}, [&](int c, int, int) {
      return std::reduce(&in.values[c * cells], &in.values[c * cells] + cells, 0.0) / cells;
    });
  }

  /// Multiplies each channel by the one cell of `gates`.
  Tensor gate(const Tensor& in, const Tensor& gates) {
    return filled(node("Mul", {in.name, gates.name}), in.channels, in.size,
                  [&](int c, int x, int y) { return in.at(c, x, y) * gates.values[c]; });
  }

  Tensor normalize(const Tensor& in, const std::vector<float>& scales,
                   const std::vector<float>& shifts) {
    const auto scaled = node("Mul", {in.name, constant({1, 3, 1, 1}, scales)});
    return filled(node("Add", {scaled, constant({1, 3, 1, 1}, shifts)}), 3, in.size,
                  [&](int c, int x, int y) { return in.at(c, x, y) * scales[c] + shifts[c]; });
  }

  Tensor prelu(const Tensor& in, float slope) {
    return combined(node("PRelu", {in.name, constant({1}, std::vector{slope})}), in, in,
                    [&](float a, float) { return a < 0 ? a * slope : a; });
  }
  Tensor relu(const Tensor& in) {
    return combined(node("Relu", {in.name}), in, in,
                    [](float a, float) { return std::max(a, 0.F); });
  }
  Tensor sigmoid(const Tensor& in) {
    return combined(node("Sigmoid", {in.name}), in, in,
                    [](float a, float) { return 1 / (1 + std::exp(-a)); });
  }
  Tensor silu(const Tensor& in) {
    const Tensor gate = sigmoid(in);
    return combined(node("Mul", {in.name, gate.name}), in, gate, std::multiplies());
  }
  Tensor add(const Tensor& a, const Tensor& b) {
    return combined(node("Add", {a.name, b.name}), a, b, std::plus());
  }

  Tensor upsample(const Tensor& in) {
    const auto name =
        node("Resize",
             {in.name, constant({0}, std::vector<float>{}), constant<float>({4}, {1, 1, 2, 2})},
             {.texts = {{"coordinate_transformation_mode", "asymmetric"},
                        {"mode", "nearest"},
                        {"nearest_mode", "floor"}}});
    return filled(name, in.channels, {2 * in.size.width, 2 * in.size.height},
                  [&](int c, int x, int y) { return in.at(c, x / 2, y / 2); });
  }

  /// Every other column and row, from these on.
  Tensor phase(const Tensor& in, int left, int top) {
    const auto slice = [&](const std::string& name, std::int64_t axis, std::int64_t start) {
      const auto one = [&](std::int64_t value) { return constant({1}, Integers{value}); };
      return node("Slice", {name, one(start), one(INT64_MAX), one(axis), one(2)});
    };
    return filled(slice(slice(in.name, 2, top), 3, left), in.channels, shrunk(in, 2),
                  [&](int c, int x, int y) { return in.at(c, 2 * x + left, 2 * y + top); });
  }

  Tensor concat(const std::vector<Tensor>& parts) {
    Tensor all{"", 0, parts[0].size};
    std::vector<std::string> names;
    for (const Tensor& part : parts) {
      names.push_back(part.name);
      all.channels += part.channels;
      all.values.insert(all.values.end(), part.values.begin(), part.values.end());
    }
    all.name = node("Concat", names, {.numbers = {{"axis", 1}}});
    return all;
  }

  /// Declares `tensor` an output, flattened to a list of cells as the detectors' are.
  void output(Tensor tensor) {
    const auto turned = node("Transpose", {tensor.name}, {{{"perm", {0, 2, 3, 1}}}});
    tensor.name = node("Reshape", {turned, constant({3}, Integers{1, -1, tensor.channels})});
    declare(12, tensor.name, {1, tensor.size.width * tensor.size.height, tensor.channels});
    outputs_.push_back(std::move(tensor));
  }

  /// Any operator, with no twin. Gives the name of its output.
  std::string node(const std::string& op, const std::vector<std::string>& inputs) {
    return node(op, inputs, {{}, {}, {}});
  }
  std::string node(const std::string& op, const std::vector<std::string>& inputs,
                   const Attributes& attributes) {
    Writer graph(graph_);
    Writer node(graph, 1);
    for (const std::string& input : inputs)
      node.add_string(1, input);
    std::string name = newName();
    node.add_string(2, name);
    node.add_string(4, op);
    nodes_.push_back({name, op, inputs, attributes});
    const auto attribute = [&](const std::string& key, int type) {
      Writer writer(node, 5);
      writer.add_string(1, key);
      writer.add_int32(20, type);
      return writer;
    };
    for (const auto& [key, list] : attributes.lists)
      attribute(key, 7).add_packed_int64(8, list.begin(), list.end());
    for (const auto& [key, number] : attributes.numbers)
      attribute(key, 2).add_int64(3, number);
    for (const auto& [key, text] : attributes.texts)
      attribute(key, 3).add_string(4, text);
    return name;
  }

  template <typename T>
  std::string constant(const Integers& shape, const std::vector<T>& values) {
    Writer graph(graph_);
    Writer tensor(graph, 5);
    for (const std::int64_t side : shape)
      tensor.add_int64(1, side);
    tensor.add_int32(2, std::is_same_v<T, float> ? 1 : 7);
    std::string name = newName();
    tensor.add_string(8, name);
    tensor.add_bytes(9, reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    if constexpr (std::is_same_v<T, float>)
      constants_[name] = {shape, values};
    return name;
  }

  std::string file() const {
    std::string bytes;
    Writer model(bytes);
    model.add_int64(1, 6);
    Writer(model, 8).add_int64(2, 11);
    model.add_message(7, graph_);
    return bytes;
  }

 private:
  using Writer = protozero::pbf_writer;

  static Tensor filled(const std::string& name, int channels, Size size, const auto& valueAt) {
    Tensor tensor{name, channels, size};
    for (int c = 0; c < channels; ++c)
      for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
          tensor.values.push_back(float(valueAt(c, x, y)));
    return tensor;
  }
  static Tensor combined(const std::string& name, const Tensor& a, const Tensor& b, auto combine) {
    return filled(name, a.channels, a.size,
                  [&](int c, int x, int y) { return combine(a.at(c, x, y), b.at(c, x, y)); });
  }
  static Size shrunk(const Tensor& in, int step) {
    return {in.size.width / step, in.size.height / step};
  }
  static std::map<std::string, Integers> windowLists(int size, int step) {
    return {{"kernel_shape", {size, size}},
            {"strides", {step, step}},
            {"pads", Integers(4, (size - 1) / 2)}};
  }

  std::string newName() { return std::to_string(++names_); }

  std::vector<float> randoms(int count, double most) {
    std::vector<float> values(count);
    std::ranges::generate(values,
                          [&] { return float(most * (int(random_() % 2001) - 1000) / 1e3); });
    return values;
  }

  void declare(int field, const std::string& name, const Integers& sides) {
    Writer graph(graph_);
    Writer value(graph, field);
    value.add_string(1, name);
    Writer type(value, 2);
    Writer tensor(type, 1);
    tensor.add_int32(1, 1);
    Writer shape(tensor, 2);
    for (const std::int64_t side : sides)
      Writer(shape, 1).add_int64(1, side);
  }

  std::mt19937 random_{1};
  std::string graph_;
  int names_ = 0;
  std::vector<Node> nodes_;
  std::map<std::string, std::pair<Integers, std::vector<float>>> constants_;
  Tensor input_;
  std::vector<Tensor> outputs_;
};

/// YuNet in small: ReLU, pooling, a pyramid that adds, and narrow outputs at strides 8 and 16.
inline PlainNetwork likeYunet(Size size) {
  PlainNetwork net(size);
  const auto unit = [&](const PlainNetwork::Tensor& in, int channels) {
    return net.relu(net.depthwise(net.conv(in, channels)));
  };
  const auto stem = net.relu(net.conv(net.input(), 16, 3, 2, 1, 0.01F));
  const auto fine = unit(net.maxPool(unit(net.maxPool(unit(stem, 16), 2, 2), 24), 2, 2), 64);
  const auto coarse = unit(net.maxPool(fine, 2, 2), 64);
  for (const auto& level : {unit(net.add(fine, net.upsample(coarse)), 64), coarse}) {
    net.output(net.sigmoid(net.conv(net.conv(level, 1), 1, 3)));
    for (const int channels : {4, 10, 3})
      net.output(net.depthwise(net.conv(level, channels)));
  }
  return net;
}

/// YOLOX in small: a sliced input, SiLU, concatenations, wide pools, and heads at 16 and 32.
inline PlainNetwork likeYolox(Size size) {
  PlainNetwork net(size);
  const auto conv = [&](const PlainNetwork::Tensor& in, int channels) {
    return net.silu(net.conv(in, channels, 1, 1, 1, 1.5F));
  };
  const auto halve = [&](const PlainNetwork::Tensor& in, int channels) {
    return conv(net.silu(net.depthwise(in, 2)), channels);
  };
  const auto& in = net.input();
  const auto phases = net.concat(
      {net.phase(in, 0, 0), net.phase(in, 0, 1), net.phase(in, 1, 0), net.phase(in, 1, 1)});
  const auto early = halve(net.silu(net.conv(phases, 20, 3, 1, 1, 0.02F)), 32);
  const auto left = conv(early, 8);
  const auto right = conv(early, 8);
  const auto residual = net.add(net.silu(net.depthwise(left)), left);
  const auto fine = halve(halve(conv(net.concat({residual, right}), 32), 48), 112);
  const auto deep = halve(fine, 24);
  const auto coarse = conv(net.concat({deep, net.maxPool(deep, 5, 1), net.maxPool(deep, 9, 1),
                                       net.maxPool(deep, 13, 1)}),
                           40);
  for (const auto& level : {conv(net.concat({net.upsample(coarse), fine}), 32), coarse}) {
    net.output(net.concat(
        {net.conv(level, 4), net.sigmoid(net.conv(level, 1)), net.sigmoid(net.conv(level, 35))}));
  }
  return net;
}

/// The embedding network in small: a normalized input, PReLU, squeeze and excitation, and a
/// depthwise convolution of a whole map. `size` is a square.
inline PlainNetwork likeEmbedder(Size size) {
  PlainNetwork net(size);
  const auto block = [&](const PlainNetwork::Tensor& in, int step) {
    const auto wide = net.prelu(net.conv(in, 64), -0.5F);
    const auto narrow = net.conv(net.prelu(net.depthwise(wide, step), 1.5F), 24);
    const auto squeezed = net.prelu(net.conv(net.globalAverage(narrow), 8), 0.25F);
    return net.gate(narrow, net.sigmoid(net.conv(squeezed, 24)));
  };
  const auto input =
      net.normalize(net.input(), {1 / 64.F, 1 / 32.F, 1 / 128.F}, {-1, -3.5F, -0.5F});
  const auto first = block(net.prelu(net.conv(input, 20, 3, 2, 1, 0.5F), 0.125F), 2);
  const auto last = block(net.add(first, block(first, 1)), 2);
  net.output(net.conv(net.conv(last, 24, last.size.width, last.size.width, 24), 40));
  return net;
}

}  // namespace spot::test
