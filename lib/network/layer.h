// SPDX-License-Identifier: LGPL-2.1-or-later
// A network as the kernels run it: layers in order, each reading maps that earlier ones make.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace spot::network {

/// Channels lie in blocks of this many on every instruction set, so one packing serves them all.
inline constexpr int kBlock = 16;
/// The channels of the input: blue, green and red.
inline constexpr int kColors = 3;
/// The columns of zeros on each side of an input row, which the stem's window may overhang.
inline constexpr int kInputMargin = 4;
/// The most channels that a layer reads or makes.
inline constexpr int kMostChannels = 1024;
/// The coarsest map has one cell for this many input pixels each way, unless it is a global pool's.
inline constexpr int kLargestStride = 32;
/// The side of the largest input that is pooled into one cell.
inline constexpr int kLargestPooled = 256;

constexpr int blocksFor(int channels) { return (channels + kBlock - 1) / kBlock; }

/// The floats from cell to cell of a head, with room for a vector stored at its last channel.
constexpr int headPitch(int channels) { return channels + kBlock; }

struct alignas(64) Block : std::array<float, kBlock> {};
/// For each channel of a block, the weights of two taps.
struct alignas(64) PairBlock : std::array<std::int16_t, 2 * kBlock> {};

/// A 1x1 convolution in integers scales each cell that it reads to at most 2 to this power.
inline constexpr int kCellBits = 13;

/// Rows from `begin` up to `end`.
struct Rows {
  int begin = 0;
  int end = 0;

  int count() const { return end - begin; }
};

/// Output cell i reads `size` cells from i * step - pad on, along both axes.
struct Window {
  int size = 1;
  int step = 1;
  int pad = 0;

  bool operator==(const Window&) const = default;
};

/// Consecutive channels of a layer's map.
struct Slice {
  int layer = 0;
  int first = 0;
  int count = 0;
  bool sigmoid = false;  ///< Still to be applied, which only a head does.
};

/// The pairs of taps in one row of the stem's window. They lie in whole words of the input, so the
/// first and last may have a half outside the window.
constexpr int stemPairs(Window window) { return (window.pad % 2 + window.size * kColors + 1) / 2; }

struct Activation {
  enum class Kind { None, Relu, Silu, Prelu };

  Kind kind = Kind::None;
  float slope = 0;  ///< Of a PReLU, below zero.

  bool operator==(const Activation&) const = default;
};

struct Layer {
  enum class Kind {
    Input,
    Stem,       ///< The convolution that reads the input, with a step of 2.
    Pointwise,  ///< A 1x1 convolution of all its sources, which so need no concatenation.
    Depthwise,  ///< 3x3.
    MaxPool,
    GlobalPool,  ///< A weighted sum of all cells of each channel. One tap serves them all.
    Gate,        ///< Scales each channel by the sigmoid of a second source, which has one cell.
    Upsample,    ///< Twice each way, to the nearest cell.
    Add,
    Head,  ///< Gathers slices into whole cells, for the caller.
  };

  Kind kind = Kind::Input;
  std::vector<int> sources{};
  int channels = kColors;
  int stride = 1;  ///< Input pixels from cell to cell.
  Window window{};
  Activation activation{};

  int taps = 0;                  ///< The products in each sum of a convolution.
  std::vector<Block> weights{};  ///< For each block of channels, its taps in order.
  std::vector<Block> biases{};

  /// These replace `weights` in a convolution that quantize() has turned to 16-bit integers.
  std::vector<PairBlock> pairs{};
  std::vector<Block> units{};  ///< For each channel, the weight that an integer of 1 stands for.

  std::array<std::int16_t, kColors> means{};  ///< Taken off the input.
  std::vector<Slice> slices{};                ///< Of a head.
  std::vector<int> readers{};                 ///< The layers that have this one as a source.

  int blocks() const { return blocksFor(channels); }
  float& weight(int channel, int tap) {
    return weights[channel / kBlock * taps + tap][channel % kBlock];
  }
  float& bias(int channel) { return biases[channel / kBlock][channel % kBlock]; }

  /// The rows of the sources that `rows` are made from, some of which may lie outside the map.
  Rows sourceRows(Rows rows) const {
    if (kind == Kind::Upsample)
      return {rows.begin / 2, (rows.end + 1) / 2};
    return {rows.begin * window.step - window.pad,
            (rows.end - 1) * window.step - window.pad + window.size};
  }
};

/// A layer's output during a pass: for each block of channels, a ring of the latest rows. The
/// input and the heads have one such ring, with all the channels of a cell together; the input's
/// are 16-bit integers.
struct Map {
  float* data = nullptr;
  int columns = 0;
  int rows = 0;
  int ringRows = 0;
  std::ptrdiff_t rowPitch = 0;
  std::ptrdiff_t blockPitch = 0;

  float* row(int y, int block = 0) const {
    return data + block * blockPitch + y % ringRows * rowPitch;
  }
};

}  // namespace spot::network
