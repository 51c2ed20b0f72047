// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/quantize.h"

#include <algorithm>
#include <cmath>

namespace spot::network {
namespace {

/// Negative for no tap.
using TapPairs = std::vector<std::array<int, 2>>;

TapPairs pairsOfStem(Window window) {
  const int length = window.size * kColors;
  TapPairs pairs;
  for (int y = 0; y < window.size; ++y)
    for (int i = -(window.pad % 2); i < length; i += 2)
      pairs.push_back({i >= 0 ? y * length + i : -1, i + 1 < length ? y * length + i + 1 : -1});
  return pairs;
}

TapPairs pairsOfPointwise(int taps) {
  TapPairs pairs;
  for (int first = 0; first < taps; first += 2 * kBlock)
    for (int tap = first; tap < first + kBlock; ++tap)
      pairs.push_back({tap, tap + kBlock});
  return pairs;
}

/// The finest units with which a weight fits 16 bits and no sum overflows 32, whatever the input.
Block unitsOf(const Block* weights, int taps, int inputBits) {
  Block largest{};
  Block total{};
  for (int tap = 0; tap < taps; ++tap) {
    for (int lane = 0; lane < kBlock; ++lane) {
      largest[lane] = std::max(largest[lane], std::abs(weights[tap][lane]));
      total[lane] += std::abs(weights[tap][lane]);
    }
  }
  // Rounding adds half a unit to each weight at most; the rest covers the error of `total`.
  const auto mostTotal = float((1 << (31 - inputBits)) - taps);
  Block units;
  for (int lane = 0; lane < kBlock; ++lane)
    units[lane] = std::max({largest[lane] / INT16_MAX, total[lane] / mostTotal, 1e-20F});
  return units;
}

}  // namespace

void quantize(Layer& layer) {
  const bool stem = layer.kind == Layer::Kind::Stem;
  if (!stem && (layer.kind != Layer::Kind::Pointwise || layer.taps % (2 * kBlock) != 0))
    return;
  const TapPairs pairs = stem ? pairsOfStem(layer.window) : pairsOfPointwise(layer.taps);
  const Block none{};
  layer.pairs.reserve(layer.blocks() * pairs.size());
  for (int block = 0; block < layer.blocks(); ++block) {
    const Block* const weights = &layer.weights[block * layer.taps];
    const Block units =
        layer.units.emplace_back(unitsOf(weights, layer.taps, stem ? 8 : kCellBits));
    for (const auto [first, second] : pairs) {
      PairBlock& both = layer.pairs.emplace_back();
      const auto rounded = [&](const Block& taps, int lane) {
        const float exact = taps[lane] / units[lane];
        return std::int16_t(exact + std::copysign(0.5F, exact));
      };
      for (int lane = 0; lane < kBlock; ++lane) {
        both[2 * lane] = rounded(first < 0 ? none : weights[first], lane);
        both[2 * lane + 1] = rounded(second < 0 ? none : weights[second], lane);
      }
    }
  }
  layer.weights = std::vector<Block>();
}

}  // namespace spot::network
