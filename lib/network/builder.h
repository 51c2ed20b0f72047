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

/// What the network makes of each colour of the input, before anything else.
struct Normalization {
  std::array<float, kColors> scales{1, 1, 1};
  std::array<float, kColors> shifts{};  ///< Added after scaling.

  bool operator==(const Normalization&) const = default;
};

/// Adds operations to a list of layers, sharing or shrinking a layer where that saves work. Each
/// gives the place of its result. Past a limit it throws as refuse() does.
class Builder {
 public:
  struct Convolution {
    int channels = 0;
    Window window;
    Activation activation{};
    std::span<const float> weights;  ///< By output channel, input channel, row and column.
    std::span<const float> biases;
  };

  int strideOf(const Slice& slice) const { return layers_[slice.layer].stride; }

  /// Before the stem, which takes it in.
  void normalize(const Normalization& normalization);
  bool empty() const { return layers_.size() == 1; }

  /// Of the whole input with a step of 2, or of phases of it with a step of 1.
  Slice stem(std::span<const Phase> phases, const Convolution& convolution);
  Slice pointwise(std::span<const Slice> sources, const Convolution& convolution);
  Slice depthwise(const Slice& source, const Convolution& convolution);
  Slice maxPool(const Slice& source, Window window);
  /// Both fix the input's size, to that at which the window covers the whole map.
  Slice globalAverage(const Slice& source, int size);
  Slice globalDepthwise(const Slice& source, const Convolution& convolution);
  /// `gates` must have one cell.
  Slice gate(const Slice& source, const Slice& gates);
  Slice upsample(const Slice& source);
  Slice sum(const Slice& a, const Slice& b);

  int inputSide() const { return inputSide_; }
  std::vector<Layer> take() { return std::move(layers_); }

 private:
  Layer following(int source, Layer::Kind kind, Window window = {}) const;
  int append(Layer layer);
  Slice combine(Layer::Kind kind, const Slice& a, const Slice& b);
  int appendGlobalPool(int source, int size, int taps);
  /// `taps` has the layer's tap for each weight of a channel.
  Slice fill(int layer, int first, std::span<const int> taps, const Convolution& convolution);

  std::vector<Layer> layers_{Layer{}};
  std::size_t weightBlocks_ = 0;
  Normalization normalization_;
  int inputSide_ = 0;
};

}  // namespace spot::network
