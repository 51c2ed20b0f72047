// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/builder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "network/graph.h"

namespace spot::network {
namespace {

using Kind = Layer::Kind;

/// 16 MiB. The file's size does not bound this, since many layers may name one constant.
constexpr std::size_t kMostWeightBlocks = 1 << 18;

/// The weights of dead channels are tiny, and denormal products are slow.
float flushed(float weight) { return std::abs(weight) < 1e-18F ? 0 : weight; }

}  // namespace

Layer Builder::following(int source, Kind kind, Window window) const {
  return {kind, {source}, layers_[source].channels, layers_[source].stride * window.step, window};
}

int Builder::append(Layer layer) {
  if (layer.stride < 2 || layer.stride > std::max(kLargestStride, inputSide_))
    refuse("each of its maps must have a stride from 2 to 32");
  weightBlocks_ += std::size_t(layer.blocks()) * layer.taps;
  if (weightBlocks_ > kMostWeightBlocks)
    refuse("its weights take more than 16 MiB");
  layer.weights.resize(std::size_t(layer.blocks()) * layer.taps);
  layer.biases.resize(layer.blocks());
  layers_.push_back(std::move(layer));
  return int(layers_.size()) - 1;
}

Slice Builder::fill(int layer, int first, std::span<const int> taps,
                    const Convolution& convolution) {
  const int channels = convolution.channels;
  if (convolution.weights.size() != taps.size() * channels ||
      int(convolution.biases.size()) != channels)
    refuse("a convolution's weights or biases do not fit its channels");
  Layer& filled = layers_[layer];
  filled.channels = first + channels;
  const float* weight = convolution.weights.data();
  for (int channel = 0; channel < channels; ++channel) {
    filled.bias(first + channel) = flushed(convolution.biases[channel]);
    for (const int tap : taps)
      filled.weight(first + channel, tap) += flushed(*weight++);
  }
  return {layer, first, channels};
}

// The stem pads with zeros of the normalized input, so the means are taken off the input itself.
// Only their fractions go to the stem's biases, which puts the padding off by half a level at most.
void Builder::normalize(const Normalization& normalization) {
  normalization_ = normalization;
  for (int color = 0; color < kColors; ++color) {
    const float mean = std::round(-normalization.shifts[color] / normalization.scales[color]);
    if (!(mean >= 0 && mean <= UINT8_MAX))
      refuse("it must centre its input on levels from 0 to 255");
    layers_[0].means[color] = std::int16_t(mean);
    normalization_.shifts[color] += mean * normalization.scales[color];
  }
}

// A convolution of the input's phases is a wider one of the input itself.
Slice Builder::stem(std::span<const Phase> phases, const Convolution& convolution) {
  const int spread = 2 / convolution.window.step;
  const Window window{convolution.window.size * spread, 2, convolution.window.pad * spread};
  std::vector<int> taps;
  for (const Phase phase : phases)
    for (int color = 0; color < kColors; ++color)
      for (int y = std::max(phase.y, 0); y < window.size; y += spread)
        for (int x = std::max(phase.x, 0); x < window.size; x += spread)
          taps.push_back((y * window.size + x) * kColors + color);
  const int layer = append({Kind::Stem,
                            {0},
                            convolution.channels,
                            2,
                            window,
                            convolution.activation,
                            window.size * window.size * kColors});
  const Slice made = fill(layer, 0, taps, convolution);
  Layer& stem = layers_[layer];
  for (int channel = 0; channel < stem.channels; ++channel) {
    for (int tap = 0; tap < stem.taps; ++tap) {
      stem.bias(channel) += stem.weight(channel, tap) * normalization_.shifts[tap % kColors];
      stem.weight(channel, tap) *= normalization_.scales[tap % kColors];
    }
  }
  return made;
}

// Narrow convolutions of the same sources share one block, as YuNet's four outputs do.
Slice Builder::pointwise(std::span<const Slice> sources, const Convolution& convolution) {
  Layer layer{Kind::Pointwise,      {}, convolution.channels,
              strideOf(sources[0]), {}, convolution.activation};
  std::vector<int> taps;
  for (const Slice& source : sources) {
    for (int i = 0; i < source.count; ++i)
      taps.push_back(layer.taps + source.first + i);
    layer.sources.push_back(source.layer);
    layer.taps += layers_[source.layer].blocks() * kBlock;
    if (layer.taps > kMostChannels)
      refuse("a convolution reads more than 1024 channels");
  }
  const auto sibling = std::ranges::find_if(layers_, [&](const Layer& other) {
    return other.kind == layer.kind && other.sources == layer.sources &&
           other.activation == layer.activation && other.channels + layer.channels <= kBlock;
  });
  if (sibling != layers_.end())
    return fill(int(sibling - layers_.begin()), sibling->channels, taps, convolution);
  return fill(append(std::move(layer)), 0, taps, convolution);
}

// Convolutions of different slices of a shared block share a layer in turn.
Slice Builder::depthwise(const Slice& source, const Convolution& convolution) {
  constexpr std::array kTaps{0, 1, 2, 3, 4, 5, 6, 7, 8};
  Layer layer = following(source.layer, Kind::Depthwise, convolution.window);
  layer.activation = convolution.activation;
  layer.taps = kTaps.size();
  const auto sibling = std::ranges::find_if(layers_, [&](const Layer& other) {
    return other.kind == layer.kind && other.sources == layer.sources &&
           other.window == layer.window && other.activation == layer.activation &&
           other.channels <= source.first;
  });
  const int index =
      sibling != layers_.end() ? int(sibling - layers_.begin()) : append(std::move(layer));
  return fill(index, source.first, kTaps, convolution);
}

// A wide maximum is a narrower one of a maximum that is already made.
Slice Builder::maxPool(const Slice& source, Window window) {
  int from = source.layer;
  for (int index = from; index < int(layers_.size()) && window.step == 1; ++index) {
    if (const Layer& made = layers_[index]; made.kind == Kind::MaxPool && made.sources[0] == from &&
                                            made.window.step == 1 && made.window.pad < window.pad) {
      from = index;
      window = {window.size - 2 * made.window.pad, 1, window.pad - made.window.pad};
    }
  }
  return {append(following(from, Kind::MaxPool, window)), source.first, source.count};
}

int Builder::appendGlobalPool(int source, int size, int taps) {
  Layer layer = following(source, Kind::GlobalPool, {size, size, 0});
  if (!std::has_single_bit(unsigned(layer.stride)) || layer.stride < kLargestStride ||
      layer.stride > kLargestPooled || (inputSide_ != 0 && layer.stride != inputSide_))
    refuse("its global pools must all be for one input, of 32, 64, 128 or 256 pixels each way");
  inputSide_ = layer.stride;
  layer.taps = taps;
  return append(std::move(layer));
}

Slice Builder::globalAverage(const Slice& source, int size) {
  const int layer = appendGlobalPool(source.layer, size, 1);
  for (Block& weights : layers_[layer].weights)
    weights.fill(1 / float(size * size));
  return {layer, source.first, source.count};
}

Slice Builder::globalDepthwise(const Slice& source, const Convolution& convolution) {
  const int size = convolution.window.size;
  const int layer = appendGlobalPool(source.layer, size, size * size);
  layers_[layer].activation = convolution.activation;
  std::vector<int> taps(layers_[layer].taps);
  std::iota(taps.begin(), taps.end(), 0);
  return fill(layer, source.first, taps, convolution);
}

Slice Builder::gate(const Slice& source, const Slice& gates) {
  return combine(Kind::Gate, source, gates);
}

Slice Builder::upsample(const Slice& source) {
  Layer layer = following(source.layer, Kind::Upsample);
  layer.stride /= 2;
  return {append(std::move(layer)), source.first, source.count};
}

Slice Builder::sum(const Slice& a, const Slice& b) { return combine(Kind::Add, a, b); }

Slice Builder::combine(Kind kind, const Slice& a, const Slice& b) {
  Layer layer = following(a.layer, kind);
  layer.sources.push_back(b.layer);
  return {append(std::move(layer)), a.first, a.count};
}

}  // namespace spot::network
