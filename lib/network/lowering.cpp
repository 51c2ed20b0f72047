// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/lowering.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

namespace spot::network {
namespace {

using Kind = Layer::Kind;
using onnx::Integers;
using onnx::Node;
using onnx::quoted;
using onnx::refuse;

/// 64 MiB. The file's size does not bound this, since many layers may name one constant.
constexpr std::size_t kMostWeightBlocks = 1 << 20;
constexpr int kWidestPool = 15;

/// Every other column and row of the input, from these on. Negative along an axis that is whole.
struct Phase {
  int x = -1;
  int y = -1;
};

/// What a name in the graph stands for: channels of layers, or else views of the input.
struct Value {
  std::vector<Slice> slices{};
  std::vector<Phase> phases{};
  bool flattened = false;
};

/// The weights of dead channels are tiny, and denormal products are slow.
float flushed(float weight) { return std::abs(weight) < 1e-18F ? 0 : weight; }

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
    return {std::move(layers_), std::move(outputs)};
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
    const int pad = int(std::clamp<std::int64_t>(size - 1, 0, kWidestPool) / 2);
    require(size >= step && size <= kWidestPool && (size % 2 == 1 || step == 2) &&
                steps == Integers(2, step) && pads == Integers(4, pad) &&
                node_->integers("dilations", {1, 1}) == Integers{1, 1} &&
                node_->integers("ceil_mode", {0}) == Integers{0} &&
                node_->text("auto_pad", "NOTSET") == "NOTSET",
            "have a small square window, padded so as to keep or halve the size");
    return {int(size), step, pad};
  }

  /// A layer with the channels of `source`.
  Layer following(int source, Kind kind, Window window = {}) const {
    return {kind, {source}, layers_[source].channels, layers_[source].stride * window.step, window};
  }

  int add(Layer layer) {
    require(layer.stride >= 2 && layer.stride <= kLargestStride, "have a stride from 2 to 32");
    weightBlocks_ += std::size_t(layer.blocks()) * layer.taps;
    require(weightBlocks_ <= kMostWeightBlocks, "keep the weights within 64 MiB");
    layer.weights.resize(std::size_t(layer.blocks()) * layer.taps);
    layer.biases.resize(layer.blocks());
    layers_.push_back(std::move(layer));
    return int(layers_.size()) - 1;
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

  /// A convolution's place in a layer, and for each weight of a channel the layer's tap.
  struct Placement {
    Slice slice;
    std::vector<int> taps;
  };

  /// A convolution of the input's phases is a wider one of the input itself.
  Placement placeStem(Window window, Activation activation, int channels) {
    const std::vector<Phase>& phases = input(0).phases;
    const int spread = phases[0].x < 0 ? 1 : 2;
    const Window wide{window.size * spread, window.step * spread, window.pad * spread};
    require(wide.step == 2 && wide.size <= 6, "halve the input with a window of 6 at most");
    std::vector<int> taps;
    for (const Phase phase : phases) {
      require((phase.x < 0) == (spread == 1) && (phase.y < 0) == (spread == 1),
              "read the input whole, or sliced along both axes");
      for (int color = 0; color < kColors; ++color)
        for (int y = std::max(phase.y, 0); y < wide.size; y += spread)
          for (int x = std::max(phase.x, 0); x < wide.size; x += spread)
            taps.push_back((y * wide.size + x) * kColors + color);
    }
    const int count = wide.size * wide.size * kColors;
    return {{add({Kind::Stem, {0}, channels, 2, wide, activation, count}), 0, channels}, taps};
  }

  /// Narrow convolutions of the same sources share one block, as YuNet's four outputs do.
  Placement placePointwise(Activation activation, int channels) {
    Layer layer{Kind::Pointwise, {}, channels, layers_[maps(0)[0].layer].stride, {}, activation};
    std::vector<int> taps;
    for (const Slice& slice : maps(0)) {
      for (int i = 0; i < slice.count; ++i)
        taps.push_back(layer.taps + slice.first + i);
      layer.sources.push_back(slice.layer);
      layer.taps += layers_[slice.layer].blocks() * kBlock;
      require(layer.taps <= kMostChannels, "read 1024 channels at most");
    }
    for (int index = 0; Layer & other : layers_) {
      if (other.kind == layer.kind && other.sources == layer.sources &&
          other.activation == activation && other.channels + channels <= kBlock) {
        other.channels += channels;
        return {{index, other.channels - channels, channels}, taps};
      }
      ++index;
    }
    return {{add(std::move(layer)), 0, channels}, taps};
  }

  /// Depthwise convolutions of different slices of a shared block share a layer in turn.
  Placement placeDepthwise(Window window, Activation activation, int channels) {
    const Slice source = oneMap(0);
    require(window.size == 3 && source.count == channels, "be 3x3 and keep its channels");
    Layer layer = following(source.layer, Kind::Depthwise, window);
    layer.activation = activation;
    layer.taps = 9;
    const auto sibling = std::ranges::find_if(layers_, [&](const Layer& other) {
      return other.kind == layer.kind && other.sources == layer.sources && other.window == window &&
             other.activation == activation && other.channels <= source.first;
    });
    layer.channels = source.first + channels;
    int index = int(sibling - layers_.begin());
    if (sibling == layers_.end())
      index = add(std::move(layer));
    else
      sibling->channels = layer.channels;
    return {{index, source.first, channels}, {0, 1, 2, 3, 4, 5, 6, 7, 8}};
  }

  Value convolution() {
    const auto& [shape, weights, integers] = constant(1);
    require(
        shape.size() == 4 && shape[2] == shape[3] && !weights.empty() && shape[0] <= kMostChannels,
        "have square weights of 32-bit floats, for 1024 channels at most");
    const int channels = int(shape[0]);
    const Window window = this->window(shape[2]);
    const Integers groups = node_->integers("group", {1});
    const bool stem = !input(0).phases.empty();
    const bool dense = stem || window == Window{};
    require(groups == Integers{dense ? 1 : channels}, "be the first, 1x1 or depthwise");
    const auto [activation, result] = fuseActivation();
    const auto [slice, taps] = stem    ? placeStem(window, activation, channels)
                               : dense ? placePointwise(activation, channels)
                                       : placeDepthwise(window, activation, channels);

    const auto biases =
        node_->inputs.size() > 2 ? constant(2).floats : std::vector<float>(channels);
    require(weights.size() == taps.size() * channels && int(biases.size()) == channels,
            "have weights and biases that fit its channels");
    Layer& layer = layers_[slice.layer];
    const float* weight = weights.data();
    for (int channel = 0; channel < channels; ++channel) {
      layer.bias(slice.first + channel) = flushed(biases[channel]);
      for (const int tap : taps)
        layer.weight(slice.first + channel, tap) += flushed(*weight++);
    }
    return values_[result] = {{slice}};
  }

  Value maxPool() {
    const Integers shape = node_->integers("kernel_shape", {});
    require(shape.size() == 2 && shape[0] == shape[1], "have a square window");
    Slice slice = oneMap(0);
    Layer layer = following(slice.layer, Kind::MaxPool, window(shape[0]));
    // A wide maximum is a narrow one of the narrower maximum before it.
    if (const Layer& last = layers_.back(); last.kind == Kind::MaxPool && pooled_ == slice.layer &&
                                            last.stride == layer.stride && layer.window.step == 1 &&
                                            pooledPad_ < layer.window.pad &&
                                            last.channels == layer.channels) {
      const int pad = layer.window.pad - pooledPad_;
      layer = following(int(layers_.size()) - 1, Kind::MaxPool, {2 * pad + 1, 1, pad});
    }
    pooled_ = slice.layer;
    pooledPad_ = window(shape[0]).pad;
    slice.layer = add(std::move(layer));
    return {{slice}};
  }

  Value resize() {
    const std::string_view mode = node_->text("coordinate_transformation_mode", "half_pixel");
    require(constant(2).floats == std::vector<float>{1, 1, 2, 2} &&
                node_->text("mode", "nearest") == "nearest" && mode == "asymmetric" &&
                node_->text("nearest_mode", "") == "floor",
            "double the size by repeating cells");
    Slice slice = oneMap(0);
    Layer layer = following(slice.layer, Kind::Upsample);
    layer.stride /= 2;
    slice.layer = add(std::move(layer));
    return {{slice}};
  }

  Value sum() {
    const Slice a = oneMap(0);
    const Slice b = oneMap(1);
    require(a.first == b.first && a.count == b.count &&
                layers_[a.layer].stride == layers_[b.layer].stride,
            "add two maps of one shape");
    Layer layer = following(a.layer, Kind::Add);
    layer.sources.push_back(b.layer);
    return {{{add(std::move(layer)), a.first, a.count}}};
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
                   layers_[next.slices[0].layer].stride == layers_[all.slices[0].layer].stride),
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
  std::vector<Layer> layers_{Layer{}};
  std::size_t weightBlocks_ = 0;
  int pooled_ = 0;
  int pooledPad_ = 0;
};

}  // namespace

Lowered lower(const onnx::Graph& graph) { return Lowering(graph).run(); }

}  // namespace spot::network
