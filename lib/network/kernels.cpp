// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "network/dense-inl.h"
#include "network/depthwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {

void widenRow(const std::uint8_t* bgr, const Layer& layer, const Map& input, int y) {
  const hn::CappedTag<std::int16_t, 2 * kBlock> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const int count = input.columns * kColors;
  auto* const out = reinterpret_cast<std::int16_t*>(input.row(y)) + kInputMargin * kColors;
  std::array<std::int16_t, kColors * kBlock> means{};
  for (auto* mean = means.begin(); mean != means.end();)
    mean = std::ranges::copy(layer.means, mean).out;
  for (int i = 0; i < count; i += int(hn::Lanes(d))) {
    const auto levels = hn::PromoteTo(d, hn::LoadU(bytes, bgr + i));
    hn::StoreU(hn::Sub(levels, hn::LoadU(d, &means[i % kColors])), d, out + i);
  }
  std::memset(input.row(y), 0, sizeof *out * kInputMargin * kColors);
  std::memset(out + count, 0, sizeof *out * kInputMargin * kColors);
}

void halvingPoolRow(const Map& in, const Map& out, int y, int block) {
  const Floats d;
  const float* const upper = in.row(2 * y, block);
  const float* const lower = in.row(2 * y + 1, block);
  float* const to = out.row(y, block);
  for (int x = 0, end = out.columns * kBlock; x < end; x += kBlock) {
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      const int at = 2 * x + lane;
      hn::Store(hn::Max(hn::Max(hn::Load(d, upper + at), hn::Load(d, upper + at + kBlock)),
                        hn::Max(hn::Load(d, lower + at), hn::Load(d, lower + at + kBlock))),
                d, to + x + lane);
    }
  }
}

void poolRow(const Layer& layer, const Map& in, const Map& out, int y, int block) {
  if (layer.window == Window{2, 2, 0})
    return halvingPoolRow(in, out, y, block);
  const Floats d;
  const Rows rows = layer.sourceRows({y, y + 1});
  float* const to = out.row(y, block);
  for (int from = std::max(rows.begin, 0), top = from; from < std::min(rows.end, in.rows); ++from) {
    const float* const row = in.row(from, block);
    for (int x = 0; x < out.columns; ++x) {
      const Rows window = layer.sourceRows({x, x + 1});
      const int left = std::max(window.begin, 0);
      const int right = std::min(window.end, in.columns);
      for (int lane = 0; lane < kBlock; lane += kLanes) {
        Vector most = hn::Load(d, (from == top ? row + left * kBlock : to + x * kBlock) + lane);
        for (int i = left; i < right; ++i)
          most = hn::Max(most, hn::Load(d, row + i * kBlock + lane));
        hn::Store(most, d, to + x * kBlock + lane);
      }
    }
  }
}

void globalPool(const Layer& layer, const Map& in, const Map& out, int block) {
  const Floats d;
  const int pitch = layer.taps > 1 ? kBlock : 0;
  for (int lane = 0; lane < kBlock; lane += kLanes) {
    const float* weight = layer.weights[block * layer.taps].data() + lane;
    Vector total = hn::Load(d, layer.biases[block].data() + lane);
    for (int y = 0; y < in.rows; ++y) {
      // A sum for each row, so that rows need not wait for each other.
      const float* const row = in.row(y, block) + lane;
      Vector sum = hn::Zero(d);
      for (int x = 0; x < in.columns; ++x, weight += pitch)
        sum = hn::MulAdd(hn::Load(d, row + x * kBlock), hn::Load(d, weight), sum);
      total = hn::Add(total, sum);
    }
    hn::Store(total, d, out.row(0, block) + lane);
  }
  activate(layer.activation, out.row(0, block), kBlock);
}

void gateRow(const float* in, const float* gates, int columns, float* out) {
  const Floats d;
  for (int lane = 0; lane < kBlock; lane += kLanes) {
    const Vector gate = sigmoid(hn::Load(d, gates + lane));
    for (int i = lane; i < columns * kBlock; i += kBlock)
      hn::Store(hn::Mul(hn::Load(d, in + i), gate), d, out + i);
  }
}

void upsampleRow(const float* in, int columns, float* out) {
  const Floats d;
  for (int x = 0; x < columns; ++x)
    for (int lane = 0; lane < kBlock; lane += kLanes)
      hn::Store(hn::Load(d, in + x / 2 * kBlock + lane), d, out + x * kBlock + lane);
}

void addRow(const float* a, const float* b, int columns, float* out) {
  const Floats d;
  for (int i = 0; i < columns * kBlock; i += kLanes)
    hn::Store(hn::Add(hn::Load(d, a + i), hn::Load(d, b + i)), d, out + i);
}

/// A store may run over into channels that a later one writes, or into the slack after the cell.
void headRow(const Layer& layer, std::span<const Map> maps, const Map& out, int y) {
  const Floats d;
  const int pitch = headPitch(layer.channels);
  float* to = out.row(y);
  for (const Slice& slice : layer.slices) {
    for (int channel = slice.first, end = channel + slice.count; channel < end;) {
      const int lane = channel % kBlock;
      const int count = std::min({kLanes, kBlock - lane, end - channel});
      const float* const from = maps[slice.layer].row(y, channel / kBlock) + lane;
      for (int x = 0; x < out.columns; ++x) {
        const Vector value = hn::LoadU(d, from + x * kBlock);
        hn::StoreU(slice.sigmoid ? sigmoid(value) : value, d, to + x * pitch);
      }
      channel += count;
      to += count;
    }
  }
}

void makeLayerRows(std::span<const Layer> layers, std::span<const Map> maps, int index, Rows rows) {
  using enum Layer::Kind;
  const Layer& layer = layers[index];
  const Map& in = maps[layer.sources[0]];
  const Map& out = maps[index];
  if (layer.kind == Stem)
    return layer.window.size == 3 ? stem<3>(layer, in, out, rows) : stem<6>(layer, in, out, rows);
  if (layer.kind == Pointwise)
    return pointwise(layers, maps, index, rows);
  if (layer.kind == Depthwise)
    return depthwise(layer, in, out, rows);
  for (int y = rows.begin; y < rows.end; ++y) {
    if (layer.kind == Head) {
      headRow(layer, maps, out, y);
      continue;
    }
    for (int block = 0; block < layer.blocks(); ++block) {
      if (layer.kind == MaxPool)
        poolRow(layer, in, out, y, block);
      else if (layer.kind == GlobalPool)
        globalPool(layer, in, out, block);
      else if (layer.kind == Gate)
        gateRow(in.row(y, block), maps[layer.sources[1]].row(0, block), out.columns,
                out.row(y, block));
      else if (layer.kind == Upsample)
        upsampleRow(in.row(y / 2, block), out.columns, out.row(y, block));
      else
        addRow(in.row(y, block), maps[layer.sources[1]].row(y, block), out.columns,
               out.row(y, block));
    }
  }
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::network {

HWY_EXPORT(widenRow);
HWY_EXPORT(makeLayerRows);

void writeInput(const std::uint8_t* bgr, const Layer& layer, const Map& input, int y) {
  HWY_DYNAMIC_DISPATCH(widenRow)(bgr, layer, input, y);
}

void makeRows(std::span<const Layer> layers, std::span<const Map> maps, int index, Rows rows) {
  HWY_DYNAMIC_DISPATCH(makeLayerRows)(layers, maps, index, rows);
}

}  // namespace spot::network
#endif
