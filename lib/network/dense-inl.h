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

#include "network/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {

/// A run of cells to convolve. Each reads `length` floats from each of the `inputs`.
struct DenseRun {
  const Layer& layer;
  std::span<const float* const> inputs;
  int length;
  int firstTap;
  int cells;
  float* out;
  std::ptrdiff_t blockPitch;
};

/// Cells from `cell` on, in tiles of kCells by kVectors that stay in registers. An input has kPitch
/// floats from cell to cell.
template <int kPitch, int kVectors, int kCells>
void denseTiles(const DenseRun& run, int channel, int cell) {
  const Floats d;
  const Layer& layer = run.layer;
  const int length = kPitch == kBlock ? kBlock : run.length;
  const std::ptrdiff_t weightPitch = std::ptrdiff_t(layer.taps) * kBlock;
  const auto place = [](int v, std::ptrdiff_t pitch) {
    return v * kLanes / kBlock * pitch + v * kLanes % kBlock;
  };
  const int block = channel / kBlock;
  const int lane = channel % kBlock;
  const float* const biases = layer.biases[block].data() + lane;
  const float* const weights = layer.weights[block * layer.taps + run.firstTap].data() + lane;
  const std::ptrdiff_t blockPitch = run.blockPitch;

  for (; cell + kCells <= run.cells; cell += kCells) {
    Vector sums[kCells][kVectors];
    SPOT_UNROLL for (int i = 0; i < kCells * kVectors; ++i) sums[i / kVectors][i % kVectors] =
        hn::Load(d, biases + i % kVectors * kLanes);
    const float* weight = weights;
    for (const float* in : run.inputs) {
      in += cell * kPitch;
      _Pragma("GCC unroll 4") for (int tap = 0; tap < length; ++tap, weight += kBlock) {
        Vector factors[kVectors];
        SPOT_UNROLL for (int v = 0; v < kVectors; ++v) factors[v] =
            hn::Load(d, weight + place(v, weightPitch));
        SPOT_UNROLL for (int c = 0; c < kCells; ++c) {
          const Vector value = hn::Set(d, in[c * kPitch + tap]);
          SPOT_UNROLL for (int v = 0; v < kVectors; ++v) sums[c][v] =
              hn::MulAdd(value, factors[v], sums[c][v]);
        }
      }
    }
    float* const out = run.out + block * blockPitch + cell * kBlock + lane;
    const auto store = [&]<Activation kActivation>() HWY_ATTR {
      SPOT_UNROLL for (int i = 0; i < kCells * kVectors; ++i)
          hn::Store(activated<kActivation>(sums[i / kVectors][i % kVectors]), d,
                    out + i / kVectors * kBlock + place(i % kVectors, blockPitch));
    };
    if (layer.activation == Activation::Silu)
      store.template operator()<Activation::Silu>();
    else if (layer.activation == Activation::Relu)
      store.template operator()<Activation::Relu>();
    else
      store.template operator()<Activation::None>();
  }
  if constexpr (kCells > 1)
    if (cell < run.cells)
      denseTiles<kPitch, kVectors, int(std::bit_floor(kCells - 1U))>(run, channel, cell);
}

/// Three quarters of the registers hold sums.
template <int kPitch, int kVectors = kRegisters / 8>
void dense(const DenseRun& run, int channel = 0) {
  constexpr int kCells = std::min(12, kRegisters * 3 / 4 / kVectors);
  const int channels = run.layer.blocks() * kBlock;
  for (; channel + kVectors * kLanes <= channels; channel += kVectors * kLanes)
    denseTiles<kPitch, kVectors, kCells>(run, channel, 0);
  if constexpr (kVectors * kLanes > kBlock)
    dense<kPitch, kVectors / 2>(run, channel);
}

inline void stem(const Layer& layer, const Map& in, const Map& out, Rows rows) {
  const int length = layer.window.size * kColors;
  for (int y = rows.begin; y < rows.end; ++y) {
    const Rows window = layer.sourceRows({y, y + 1});
    const int top = std::max(window.begin, 0);
    const int count = std::min(window.end, in.rows) - top;
    const float* inputs[kBlock];
    for (int i = 0; i < count; ++i)
      inputs[i] = in.row(top + i) + (kInputMargin - layer.window.pad) * kColors;
    dense<2 * kColors, std::max(1, std::min(kRegisters / 8, kBlock / kLanes))>(
        {layer, std::span(inputs, count), length, (top - window.begin) * length, out.columns,
         out.row(y), out.blockPitch});
  }
}

inline void pointwise(std::span<const Layer> layers, std::span<const Map> maps, int index,
                      Rows rows) {
  const float* inputs[kMostChannels / kBlock];
  int count = 0;
  for (const int source : layers[index].sources)
    for (int block = 0; block < layers[source].blocks(); ++block)
      inputs[count++] = maps[source].row(rows.begin, block);
  const Map& out = maps[index];
  dense<kBlock>({layers[index], std::span(inputs, count), kBlock, 0, rows.count() * out.columns,
                 out.row(rows.begin), out.blockPitch});
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
