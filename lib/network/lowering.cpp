// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/lowering.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

#include "network/builder.h"

namespace spot::network {
namespace {

constexpr int kWidestPool = 15;

/// What a name in the graph stands for: channels of layers, or else views of the input.
struct Value {
  std::vector<Slice> slices{};
  std::vector<Phase> phases{};
  bool flattened = false;
  Normalization normalization{};  ///< Of views of the input.
};

class Lowering {
 public:
  explicit Lowering(const Graph& graph) : graph_(graph) {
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
    return {builder_.take(), std::move(outputs), builder_.inputSide()};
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

  const Tensor& constant(std::size_t index) const {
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

  bool plainWindow() const {
    return node_->integers("dilations", {1, 1}) == Integers{1, 1} &&
           node_->integers("ceil_mode", {0}) == Integers{0} &&
           node_->text("auto_pad", "NOTSET") == "NOTSET";
  }

  Window window(std::int64_t size) const {
    const Integers steps = node_->integers("strides", {1, 1});
    const Integers pads = node_->integers("pads", {0, 0, 0, 0});
    const int step = steps == Integers{2, 2} ? 2 : 1;
    const int pad = int((std::clamp<std::int64_t>(size, 1, kWidestPool) - 1) / 2);
    require(size >= step && size <= kWidestPool && (size % 2 == 1 || step == 2) &&
                steps == Integers(2, step) && pads == Integers(4, pad) && plainWindow(),
            "have a small square window, padded so as to keep or halve the size");
    return {int(size), step, pad};
  }

  /// The constant of the only reader of `name`, if that is an `op` with one as its second input.
  const Tensor* operandAfter(std::string_view name, std::string_view op) {
    const std::vector<const Node*>& next = readers_[name];
    if (next.size() != 1 || next[0]->op != op || next[0]->inputs.size() != 2)
      return nullptr;
    const auto found = graph_.constants.find(next[0]->inputs[1]);
    return found == graph_.constants.end() ? nullptr : &found->second;
  }

  /// Takes over the operators that read `name`, which becomes the name of their result.
  void fuseReaders(std::string_view& name) {
    const std::vector<const Node*>& next = readers_[name];
    fused_.insert(next.begin(), next.end());
    name = next.back()->output;
  }

  /// A convolution's own, or those of an Add that follows it.
  std::vector<float> fuseBiases(std::string_view& result, int channels) {
    if (node_->inputs.size() > 2)
      return constant(2).floats;
    const Tensor* added = operandAfter(result, "Add");
    if (!added || added->shape != Integers{1, channels, 1, 1})
      return std::vector<float>(channels);
    fuseReaders(result);
    return added->floats;
  }

  /// What is applied to `result`, if nothing else reads it.
  Activation fuseActivation(std::string_view& result) {
    const std::vector<const Node*>& next = readers_[result];
    Activation activation;
    if (next.size() == 1 && next[0]->op == "Relu")
      activation = {Activation::Kind::Relu};
    else if (next.size() == 2 && next[0]->op == "Sigmoid" && next[1]->op == "Mul" &&
             readers_[next[0]->output] == std::vector{next[1]})
      activation = {Activation::Kind::Silu};
    else if (const Tensor* slope = operandAfter(result, "PRelu");
             slope && slope->floats.size() == 1)
      activation = {Activation::Kind::Prelu, slope->floats[0]};
    if (activation != Activation{})
      fuseReaders(result);
    return activation;
  }

  /// Whether a window is unpadded and wider than any that slides.
  bool global(std::int64_t size) const {
    return size > 3 && size <= kLargestPooled &&
           node_->integers("pads", {0, 0, 0, 0}) == Integers(4, 0) && plainWindow();
  }

  Value convolution() {
    const auto& [shape, weights, integers] = constant(1);
    require(
        shape.size() == 4 && shape[2] == shape[3] && !weights.empty() && shape[0] <= kMostChannels,
        "have square weights of 32-bit floats, for 1024 channels at most");
    const int channels = int(shape[0]);
    std::string_view result = node_->output;
    const std::vector<float> biases = fuseBiases(result, channels);
    const Activation activation = fuseActivation(result);
    Slice made;
    if (global(shape[2])) {
      require(depthwise(channels), "be depthwise if it covers its map");
      made = builder_.globalDepthwise(oneMap(0),
                                      {channels, {int(shape[2])}, activation, weights, biases});
    } else {
      made = convolve({channels, window(shape[2]), activation, weights, biases});
    }
    return values_[result] = {{made}};
  }

  bool depthwise(int channels) const {
    return node_->integers("group", {1}) == Integers{channels} && oneMap(0).count == channels;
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
      require(builder_.empty() || input(0).normalization == normalization_,
              "read the input as the first one does");
      builder_.normalize(normalization_ = input(0).normalization);
      return builder_.stem(phases, convolution);
    }
    if (window == Window{} && groups == Integers{1})
      return builder_.pointwise(maps(0), convolution);
    require(window.size == 3 && depthwise(convolution.channels), "be 1x1, or 3x3 and depthwise");
    return builder_.depthwise(oneMap(0), convolution);
  }

  Value maxPool() {
    const Integers shape = node_->integers("kernel_shape", {});
    require(shape.size() == 2 && shape[0] == shape[1], "have a square window");
    return {{builder_.maxPool(oneMap(0), window(shape[0]))}};
  }

  Value averagePool() {
    const Integers shape = node_->integers("kernel_shape", {});
    require(shape.size() == 2 && shape[0] == shape[1] && global(shape[0]), "cover its map");
    return {{builder_.globalAverage(oneMap(0), int(shape[0]))}};
  }

  Value resize() {
    const std::string_view mode = node_->text("coordinate_transformation_mode", "half_pixel");
    require(constant(2).floats == std::vector<float>{1, 1, 2, 2} &&
                node_->text("mode", "nearest") == "nearest" && mode == "asymmetric" &&
                node_->text("nearest_mode", "") == "floor",
            "double the size by repeating cells");
    return {{builder_.upsample(oneMap(0))}};
  }

  /// An Add or a Mul of the input and a constant for each colour.
  Value normalization() {
    Value value = input(0);
    const Tensor& operand = constant(1);
    require(operand.shape == Integers{1, kColors, 1, 1} && operand.floats.size() == kColors,
            "have a constant for each colour");
    auto& [scales, shifts] = value.normalization;
    for (int color = 0; color < kColors; ++color) {
      if (node_->op == "Add") {
        shifts[color] += operand.floats[color];
      } else {
        scales[color] *= operand.floats[color];
        shifts[color] *= operand.floats[color];
      }
      require(std::abs(scales[color]) <= 1e9F, "keep the input's scale within 1e9");
    }
    return value;
  }

  /// Squeeze and excitation, of Hu, Shen and Sun.
  Value product() {
    if (!input(0).phases.empty())
      return normalization();
    const Slice map = oneMap(0);
    const std::vector<Slice>& gates = input(1).slices;
    require(gates.size() == 1 && !input(1).flattened && gates[0].sigmoid &&
                gates[0].first == map.first && gates[0].count == map.count &&
                builder_.strideOf(gates[0]) == builder_.inputSide(),
            "be the SiLU of a convolution that nothing else reads, or scale each channel by a "
            "Sigmoid");
    return {{builder_.gate(map, gates[0])}};
  }

  Value sum() {
    if (!input(0).phases.empty())
      return normalization();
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
      require(next.flattened == all.flattened && next.normalization == all.normalization &&
                  next.phases.empty() == all.phases.empty() &&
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
    require(false, "follow a convolution that nothing else reads, with one slope at most");
    return {};
  }

  static inline const Node kCaller;
  static inline const std::map<std::string_view, Value (Lowering::*)()> kOperators = {
      {"Add", &Lowering::sum},
      {"AveragePool", &Lowering::averagePool},
      {"Concat", &Lowering::concatenation},
      {"Conv", &Lowering::convolution},
      {"MaxPool", &Lowering::maxPool},
      {"Mul", &Lowering::product},
      {"PRelu", &Lowering::loneActivation},
      {"Relu", &Lowering::loneActivation},
      {"Reshape", &Lowering::flattening},
      {"Resize", &Lowering::resize},
      {"Sigmoid", &Lowering::sigmoid},
      {"Slice", &Lowering::slice},
      {"Transpose", &Lowering::flattening},
  };

  const Graph& graph_;
  const Node* node_ = nullptr;  // The one being lowered.
  std::map<std::string_view, std::vector<const Node*>> readers_;
  std::set<const Node*> fused_;
  std::map<std::string_view, Value> values_;
  Normalization normalization_;  // Of the stems so far.
  Builder builder_;
};

}  // namespace

Lowered lower(const Graph& graph) { return Lowering(graph).run(); }

}  // namespace spot::network
