// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/lowering.h"

#include <algorithm>
#include <climits>
#include <set>

#include "network/builder.h"

namespace spot::network {
namespace {

using onnx::Integers;
using onnx::Node;
using onnx::quoted;
using onnx::refuse;

constexpr int kWidestPool = 15;

/// What a name in the graph stands for: channels of layers, or else views of the input.
struct Value {
  std::vector<Slice> slices{};
  std::vector<Phase> phases{};
  bool flattened = false;
};

class Lowering {
 public:
  explicit Lowering(const onnx::Graph& graph) : graph_(graph) {
    for (const Node& node : graph.nodes)
      for (const std::string_view input : node.inputs)
        readers_[input].push_back(&node);
    for (const std::string_view output : graph.outputs)
      readers_[output].push_back(&kCaller);
  }

  Lowered run() {
    for (const Node& node : graph_.nodes)
      if (!kOperators.contains(node.op))
        refuse("it uses the operator " + quoted(node.op) + ", which is not supported");
    if (graph_.inputs.size() != 1 || graph_.outputs.empty())
      refuse("it must have one input, and outputs");
    values_[graph_.inputs[0]] = {.phases = {Phase{}}};
    for (const Node& node : graph_.nodes) {
      node_ = &node;
      if (!fused_.contains(&node))
        values_[node.output] = (this->*kOperators.at(node.op))();
    }
    std::vector<Slice> outputs;
    for (const std::string_view name : graph_.outputs) {
      const std::vector<Slice>& slices = values_[name].slices;
      if (slices.empty() || outputs.size() > kMostChannels)
        refuse("its output " + quoted(name) + " is not made by a layer, or is one too many");
      outputs.insert(outputs.end(), slices.begin(), slices.end());
    }
    return {builder_.take(), std::move(outputs)};
  }

 private:
  void require(bool met, const char* condition) const {
    if (!met) {
      refuse("the " + std::string(node_->op) + " that makes " + quoted(node_->output) + " must " +
             condition);
    }
  }

  const Value& input(std::size_t index) const {
    require(index < node_->inputs.size() && values_.contains(node_->inputs[index]),
            "read what an earlier operator makes");
    return values_.at(node_->inputs[index]);
  }

  const onnx::Tensor& constant(std::size_t index) const {
    require(index < node_->inputs.size() && graph_.constants.contains(node_->inputs[index]),
            "have constant parameters");
    return graph_.constants.at(node_->inputs[index]);
  }

  /// An input that a layer can read as it lies.
  const std::vector<Slice>& maps(std::size_t index) const {
    const Value& value = input(index);
    require(!value.slices.empty() && !value.flattened &&
                std::ranges::none_of(value.slices, &Slice::sigmoid),
            "follow a convolution, with no Sigmoid, Reshape or Transpose between");
    return value.slices;
  }

  Slice oneMap(std::size_t index) const {
    require(maps(index).size() == 1, "not read a Concat");
    return maps(index)[0];
  }

  Window window(std::int64_t size) const {
    const Integers steps = node_->integers("strides", {1, 1});
    const Integers pads = node_->integers("pads", {0, 0, 0, 0});
    const int step = steps == Integers{2, 2} ? 2 : 1;
    const int pad = int((std::clamp<std::int64_t>(size, 1, kWidestPool) - 1) / 2);
    require(size >= step && size <= kWidestPool && (size % 2 == 1 || step == 2) &&
                steps == Integers(2, step) && pads == Integers(4, pad) &&
                node_->integers("dilations", {1, 1}) == Integers{1, 1} &&
                node_->integers("ceil_mode", {0}) == Integers{0} &&
                node_->text("auto_pad", "NOTSET") == "NOTSET",
            "have a small square window, padded so as to keep or halve the size");
    return {int(size), step, pad};
  }

  /// Takes over the operators that apply an activation to this node's output, if nothing else
  /// reads it. Gives the name of their result.
  std::pair<Activation, std::string_view> fuseActivation() {
    const std::vector<const Node*>& next = readers_[node_->output];
    const bool relu = next.size() == 1 && next[0]->op == "Relu";
    const bool silu = next.size() == 2 && next[0]->op == "Sigmoid" && next[1]->op == "Mul" &&
                      readers_[next[0]->output] == std::vector{next[1]};
    if (!relu && !silu)
      return {Activation::None, node_->output};
    fused_.insert(next.begin(), next.end());
    return {relu ? Activation::Relu : Activation::Silu, next.back()->output};
  }

  Value convolution() {
    const auto& [shape, weights, integers] = constant(1);
    require(
        shape.size() == 4 && shape[2] == shape[3] && !weights.empty() && shape[0] <= kMostChannels,
        "have square weights of 32-bit floats, for 1024 channels at most");
    const int channels = int(shape[0]);
    const auto biases =
        node_->inputs.size() > 2 ? constant(2).floats : std::vector<float>(channels);
    const auto [activation, result] = fuseActivation();
    const Slice made = convolve({channels, window(shape[2]), activation, weights, biases});
    return values_[result] = {{made}};
  }

  Slice convolve(const Builder::Convolution& convolution) {
    const Window window = convolution.window;
    const Integers groups = node_->integers("group", {1});
    if (const std::vector<Phase>& phases = input(0).phases; !phases.empty()) {
      const bool whole = window.step == 2;
      for (const Phase phase : phases) {
        require(window.size == 3 && groups == Integers{1} && (phase.x < 0) == whole &&
                    (phase.y < 0) == whole,
                "be 3x3 and halve the input, or read slices that halve it");
      }
      return builder_.stem(phases, convolution);
    }
    if (window == Window{} && groups == Integers{1})
      return builder_.pointwise(maps(0), convolution);
    require(window.size == 3 && groups == Integers{convolution.channels} &&
                oneMap(0).count == convolution.channels,
            "be 1x1, or 3x3 and depthwise");
    return builder_.depthwise(oneMap(0), convolution);
  }

  Value maxPool() {
    const Integers shape = node_->integers("kernel_shape", {});
    require(shape.size() == 2 && shape[0] == shape[1], "have a square window");
    return {{builder_.maxPool(oneMap(0), window(shape[0]))}};
  }

  Value resize() {
    const std::string_view mode = node_->text("coordinate_transformation_mode", "half_pixel");
    require(constant(2).floats == std::vector<float>{1, 1, 2, 2} &&
                node_->text("mode", "nearest") == "nearest" && mode == "asymmetric" &&
                node_->text("nearest_mode", "") == "floor",
            "double the size by repeating cells");
    return {{builder_.upsample(oneMap(0))}};
  }

  Value sum() {
    const Slice a = oneMap(0);
    const Slice b = oneMap(1);
    require(
        a.first == b.first && a.count == b.count && builder_.strideOf(a) == builder_.strideOf(b),
        "add two maps of one shape");
    return {{builder_.sum(a, b)}};
  }

  Value slice() {
    Value value = input(0);
    const Integers& starts = constant(1).integers;
    const Integers& ends = constant(2).integers;
    const Integers& axes = constant(3).integers;
    const char* const condition = "take every other row or column of the input";
    require(value.phases.size() == 1 && (starts == Integers{0} || starts == Integers{1}) &&
                ends.size() == 1 && ends[0] >= INT_MAX &&
                (axes == Integers{2} || axes == Integers{3}) && constant(4).integers == Integers{2},
            condition);
    int& phase = axes[0] == 2 ? value.phases[0].y : value.phases[0].x;
    require(phase < 0, condition);
    phase = int(starts[0]);
    return value;
  }

  Value concatenation() {
    Value all = input(0);
    for (std::size_t i = 1; i < node_->inputs.size(); ++i) {
      const Value& next = input(i);
      require(next.flattened == all.flattened && next.phases.empty() == all.phases.empty() &&
                  (all.flattened || node_->integers("axis", {}) == Integers{1}) &&
                  (all.flattened || !all.phases.empty() ||
                   builder_.strideOf(next.slices[0]) == builder_.strideOf(all.slices[0])),
              "join the channels of maps of one size");
      all.slices.insert(all.slices.end(), next.slices.begin(), next.slices.end());
      all.phases.insert(all.phases.end(), next.phases.begin(), next.phases.end());
      require(all.slices.size() + all.phases.size() <= 64, "join 64 maps at most");
    }
    return all;
  }

  Value sigmoid() {
    Value value = input(0);
    require(value.phases.empty() && std::ranges::none_of(value.slices, &Slice::sigmoid),
            "follow a convolution");
    for (Slice& slice : value.slices)
      slice.sigmoid = true;
    return value;
  }

  /// No layer reads a flattened value, so it can only be an output, which is given as maps.
  Value flattening() {
    require(input(0).phases.empty(), "only flatten an output");
    return {.slices = input(0).slices, .flattened = true};
  }

  Value loneActivation() {
    require(false, "be the ReLU or SiLU of a convolution that nothing else reads");
    return {};
  }

  static inline const Node kCaller;
  static inline const std::map<std::string_view, Value (Lowering::*)()> kOperators = {
      {"Add", &Lowering::sum},
      {"Concat", &Lowering::concatenation},
      {"Conv", &Lowering::convolution},
      {"MaxPool", &Lowering::maxPool},
      {"Mul", &Lowering::loneActivation},
      {"Relu", &Lowering::loneActivation},
      {"Reshape", &Lowering::flattening},
      {"Resize", &Lowering::resize},
      {"Sigmoid", &Lowering::sigmoid},
      {"Slice", &Lowering::slice},
      {"Transpose", &Lowering::flattening},
  };

  const onnx::Graph& graph_;
  const Node* node_ = nullptr;  // The one being lowered.
  std::map<std::string_view, std::vector<const Node*>> readers_;
  std::set<const Node*> fused_;
  std::map<std::string_view, Value> values_;
  Builder builder_;
};

}  // namespace

Lowered lower(const onnx::Graph& graph) { return Lowering(graph).run(); }

}  // namespace spot::network
