// SPDX-License-Identifier: LGPL-2.1-or-later
// The convolutions in which each channel reads all channels: the stem, and 1x1.
#if defined(SPOT_NETWORK_DENSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_NETWORK_DENSE_INL_H
#undef SPOT_NETWORK_DENSE_INL_H
#else
#define SPOT_NETWORK_DENSE_INL_H
#endif

#include <algorithm>
#include <bit>
#include <span>

#include "network/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {

/// A run of cells to convolve. Each reads some words from each of the `inputs`.
struct DenseRun {
  const Layer& layer;
  std::span<const float* const> inputs;
  int firstWord;           ///< Of a channel's weights.
  int words;               ///< In all of a channel's weights.
  const float* cellUnits;  ///< What an integer of 1 stands for in each packed cell.
  int cells;
  float* out;
  std::ptrdiff_t blockPitch;
};

/// Cells from `cell` on, in tiles of kCells by kVectors that stay in registers. A cell reads
/// kLength words of an input, which is a block or else a row of the stem's window.
template <typename Sum, int kLength, int kVectors, int kCells>
void denseTiles(const DenseRun& run, int channel, int cell) {
  const Floats d;
  const Layer& layer = run.layer;
  constexpr int kPitch = kLength == kBlock ? kBlock : kColors;
  const auto place = [](int v, std::ptrdiff_t blockPitch) {
    return v * kLanes / kBlock * blockPitch + v * kLanes % kBlock;
  };
  const int block = channel / kBlock;
  const int lane = channel % kBlock;
  const std::ptrdiff_t weightPitch = std::ptrdiff_t(run.words) * kBlock;
  const float* const weights =
      Sum::weightsOf(layer) + block * weightPitch + run.firstWord * kBlock + lane;
  const float* const biases = layer.biases[block].data() + lane;
  const float* const units = layer.units.empty() ? biases : layer.units[block].data() + lane;
  const float* const cellUnits = run.cellUnits;
  const std::ptrdiff_t blockPitch = run.blockPitch;

  for (; cell + kCells <= run.cells; cell += kCells) {
    Sum sums[kCells * kVectors];
#pragma GCC unroll 32
    for (int i = 0; i < kCells * kVectors; ++i)
      sums[i].clear();
    const float* weight = weights;
    for (const float* in : run.inputs) {
      in = opaque(in + cell * kPitch);
      for (int word = 0; word < kLength; ++word, ++in, weight += kBlock) {
        Vector factors[kVectors];
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v)
          factors[v] = hn::Load(d, weight + place(v, weightPitch));
#pragma GCC unroll 32
        for (int i = 0; i < kCells * kVectors; ++i)
          sums[i].add(Sum::spread(in + i / kVectors * kPitch), factors[i % kVectors]);
      }
    }
    float* const out = run.out + block * blockPitch + cell * kBlock + lane;
#pragma GCC unroll 32
    for (int i = 0; i < kCells * kVectors; ++i) {
      const int c = i / kVectors;
      const int v = i % kVectors;
      Vector unit = hn::Load(d, units + v * kLanes);
      if constexpr (kLength == kBlock && std::is_same_v<Sum, PairSum>)
        unit = hn::Mul(unit, hn::Set(d, cellUnits[cell + c]));
      hn::Store(sums[i].result(unit, hn::Load(d, biases + v * kLanes)), d,
                out + c * kBlock + place(v, blockPitch));
    }
  }
  if constexpr (kCells > 1)
    if (cell < run.cells)
      denseTiles<Sum, kLength, kVectors, int(std::bit_floor(kCells - 1U))>(run, channel, cell);
}

/// Three quarters of the registers hold sums: 6 cells by 2 vectors of 16 registers, 6 by 4 of 32,
/// and 12 cells where there are too few channels for that.
template <typename Sum, int kLength, int kVectors = kRegisters / 8>
void dense(const DenseRun& run, int channel = 0) {
  constexpr int kCells = std::min(12, kRegisters * 3 / 4 / Sum::kRegistersEach / kVectors);
  const int channels = run.layer.blocks() * kBlock;
  for (; channel + kVectors * kLanes <= channels; channel += kVectors * kLanes) {
    denseTiles<Sum, kLength, kVectors, kCells>(run, channel, 0);
    for (int block = channel / kBlock; block < (channel + kVectors * kLanes) / kBlock; ++block)
      activate(run.layer.activation, run.out + block * run.blockPitch, run.cells * kBlock);
  }
  if constexpr (kVectors * kLanes > kBlock)
    dense<Sum, kLength, kVectors / 2>(run, channel);
}

template <int kSize>
void stem(const Layer& layer, const Map& in, const Map& out, Rows rows) {
  constexpr int kLength = stemPairs({kSize, 2, (kSize - 1) / 2});
  for (int y = rows.begin; y < rows.end; ++y) {
    const Rows window = layer.sourceRows({y, y + 1});
    const int top = std::max(window.begin, 0);
    const int count = std::min(window.end, in.rows) - top;
    const float* inputs[kBlock];
    for (int i = 0; i < count; ++i)
      inputs[i] = in.row(top + i) + (kInputMargin - layer.window.pad) * kColors / 2;
    dense<PairSum, kLength, std::min(kRegisters / 8, kBlock / kLanes)>(
        {layer, std::span(inputs, count), (top - window.begin) * kLength, kSize * kLength, nullptr,
         out.columns, out.row(y), out.blockPitch});
  }
}

inline void pointwise(std::span<const Layer> layers, std::span<const Map> maps, int index,
                      Rows rows) {
  const Layer& layer = layers[index];
  const float* blocks[kMostChannels / kBlock];
  int count = 0;
  for (const int source : layer.sources)
    for (int block = 0; block < layers[source].blocks(); ++block)
      blocks[count++] = maps[source].row(rows.begin, block);
  const int cells = rows.count() * maps[index].columns;
  float* const out = maps[index].row(rows.begin);
  const std::ptrdiff_t blockPitch = maps[index].blockPitch;
  if (layer.pairs.empty()) {
    return dense<FloatSum, kBlock>(
        {layer, std::span(blocks, count), 0, layer.taps, nullptr, cells, out, blockPitch});
  }

  // A whole number of tiles at a time, few enough to stay in the first cache.
  constexpr int kTile = 12;
  constexpr int kMostCells = 8 * kTile;
  constexpr int kMostPairs = kMostChannels / kBlock / 2;
  Block packed[kMostPairs * kTile];
  float units[kMostCells];
  const float* inputs[kMostPairs];
  const int pairs = count / 2;
  const int chunk = std::min(kMostCells, kMostPairs / pairs * kTile);
  for (int first = 0; first < cells; first += chunk) {
    const int some = std::min(chunk, cells - first);
    findUnits<4>(std::span(blocks, count), 0, some, units);
    for (int pair = 0; pair < pairs; ++pair) {
      packPairs(blocks[2 * pair], blocks[2 * pair + 1], units, some, packed + pair * some);
      inputs[pair] = packed[pair * some].data();
    }
    for (int block = 0; block < count; ++block)
      blocks[block] += some * kBlock;
    dense<PairSum, kBlock>({layer, std::span(inputs, pairs), 0, layer.taps / 2, units, some,
                            out + first * kBlock, blockPitch});
  }
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
