// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "network/layer.h"

namespace spot::network {

/// Every other column and row of the input, from these on. Negative along an axis that is whole.
struct Phase {
  int x = -1;
  int y = -1;
};

/// Adds operations to a list of layers, sharing or shrinking a layer where that saves work. Each
/// gives the place of its result. Past a limit it throws as onnx::read() does.
class Builder {
 public:
  struct Convolution {
    int channels = 0;
    Window window;
    Activation activation = Activation::None;
    std::span<const float> weights;  ///< By output channel, input channel, row and column.
    std::span<const float> biases;
  };

  int strideOf(const Slice& slice) const { return layers_[slice.layer].stride; }

  /// Of the whole input with a step of 2, or of phases of it with a step of 1.
  Slice stem(std::span<const Phase> phases, const Convolution& convolution);
  Slice pointwise(std::span<const Slice> sources, const Convolution& convolution);
  Slice depthwise(const Slice& source, const Convolution& convolution);
  Slice maxPool(const Slice& source, Window window);
  Slice upsample(const Slice& source);
  Slice sum(const Slice& a, const Slice& b);

  std::vector<Layer> take() { return std::move(layers_); }

 private:
  Layer following(int source, Layer::Kind kind, Window window = {}) const;
  int append(Layer layer);
  /// `taps` has the layer's tap for each weight of a channel.
  Slice fill(int layer, int first, std::span<const int> taps, const Convolution& convolution);

  std::vector<Layer> layers_{Layer{}};
  std::size_t weightBlocks_ = 0;
};

}  // namespace spot::network
