// SPDX-License-Identifier: LGPL-2.1-or-later
// The 3x3 convolution in which each channel reads only itself.
#if defined(SPOT_NETWORK_DEPTHWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_NETWORK_DEPTHWISE_INL_H
#undef SPOT_NETWORK_DEPTHWISE_INL_H
#else
#define SPOT_NETWORK_DEPTHWISE_INL_H
#endif

#include <algorithm>

#include "network/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {

/// One row of one block. It has fewer than three input rows at the top and bottom of a map.
struct DepthwiseRow {
  const float* inputs[3];
  int inputCount;
  const float* weights;
  const float* biases;
  bool relu;
  int columns;
  float* out;
};

/// Cells from `x` on, kCells at a time, so that each input cell is loaded once.
template <int kStep, int kCells>
void depthwiseTiles(const DepthwiseRow& row, int x) {
  static constexpr Block kOutside{};
  constexpr int kSpan = (kCells - 1) * kStep + 3;
  const Floats d;
  const bool relu = row.relu;
  for (; x + kCells <= row.columns; x += kCells) {
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      Vector sums[kCells];
      std::fill_n(sums, kCells, hn::Load(d, row.biases + lane));
      for (int y = 0; y < row.inputCount; ++y) {
        const float* const in = opaque(row.inputs[y] + x * kStep * kBlock + lane);
        const float* const weights = row.weights + 3 * y * kBlock + lane;
        const Vector factors[] = {hn::Load(d, weights), hn::Load(d, weights + kBlock),
                                  hn::Load(d, weights + 2 * kBlock)};
#pragma GCC unroll 32
        for (int i = 0; i < kSpan; ++i) {
          const bool outside =
              (i == 0 && x == 0) || (i == kSpan - 1 && kStep == 1 && x + kCells == row.columns);
          const Vector value = hn::Load(d, outside ? kOutside.data() : in + (i - 1) * kBlock);
#pragma GCC unroll 3
          for (int tap = 0; tap < 3; ++tap)
            if (const int c = (i - tap) / kStep; c * kStep + tap == i && c >= 0 && c < kCells)
              sums[c] = hn::MulAdd(value, factors[tap], sums[c]);
        }
      }
      float* const out = row.out + x * kBlock + lane;
      for (int c = 0; c < kCells; ++c)
        hn::Store(rectified(sums[c], relu), d, out + c * kBlock);
    }
  }
  if constexpr (kCells > 1)
    if (x < row.columns)
      depthwiseTiles<kStep, kCells / 2>(row, x);
}

inline void depthwise(const Layer& layer, const Map& in, const Map& out, Rows rows) {
  for (int block = 0; block < layer.blocks(); ++block) {
    for (int y = rows.begin; y < rows.end; ++y) {
      const Rows window = layer.sourceRows({y, y + 1});
      const int top = std::max(window.begin, 0);
      DepthwiseRow row{{},
                       std::min(window.end, in.rows) - top,
                       layer.weights[block * 9 + 3 * (top - window.begin)].data(),
                       layer.biases[block].data(),
                       layer.activation.kind == Activation::Kind::Relu,
                       out.columns,
                       out.row(y, block)};
      for (int i = 0; i < row.inputCount; ++i)
        row.inputs[i] = in.row(top + i, block);
      if (layer.window.step == 1)
        depthwiseTiles<1, 8>(row, 0);
      else
        depthwiseTiles<2, 8>(row, 0);
      if (!row.relu)
        activate(layer.activation, row.out, row.columns * kBlock);
    }
  }
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
