// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/schedule.h"

#include <algorithm>

namespace spot::network {
namespace {

using Kind = Layer::Kind;

/// Enough cells in a band to pay for fetching a layer's weights, or for waking a thread.
constexpr int kBandCells = 48;
constexpr int kBandCellsPerThread = 1024;
constexpr int kInputBand = 16;

constexpr int roundedUp(int value, int unit) { return (value + unit - 1) / unit * unit; }

/// In multiply-adds of one block.
double workPerCell(const Layer& layer) {
  if (layer.kind == Kind::Input)
    return 4;
  const int taps = std::max(layer.taps, layer.window.size * layer.window.size);
  return double(layer.blocks()) *
         (taps + (layer.activation.kind == Activation::Kind::Silu ? 10 : 2));
}

}  // namespace

Schedule::Schedule(std::span<const Layer> layers) : layers_(layers), progress_(layers.size()) {}

void Schedule::plan(Size input, int threads) {
  const int cells = threads > 1 ? kBandCellsPerThread * std::min(threads, 4) : kBandCells;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Map map{.columns = input.width / layers_[i].stride,
                  .rows = input.height / layers_[i].stride};
    progress_[i] = {.map = map, .band = (cells + map.columns - 1) / map.columns};
  }
  progress_[0].band = kInputBand * std::min(threads, 4);
  steps_.clear();
  work_ = 0;
  while (ready(0))
    makeBand(0);
  layOut();
}

Rows Schedule::nextBand(int layer) const {
  const Progress& progress = progress_[layer];
  return {progress.made, std::min(progress.made + progress.band, progress.map.rows)};
}

bool Schedule::ready(int layer) const {
  const Rows band = nextBand(layer);
  const int needed = layers_[layer].sourceRows(band).end;
  return band.count() > 0 && std::ranges::all_of(layers_[layer].sources, [&](int source) {
           return progress_[source].made >= std::min(needed, progress_[source].map.rows);
         });
}

void Schedule::makeBand(int layer) {
  const Rows band = nextBand(layer);
  Progress& progress = progress_[layer];
  steps_.push_back(
      {layer, band, workPerCell(layers_[layer]) * progress.map.columns * band.count()});
  work_ += steps_.back().work;
  progress.made = band.end;

  int oldest = layers_[layer].kind == Kind::Head ? 0 : band.begin;
  for (const int reader : layers_[layer].readers)
    oldest = std::clamp(layers_[reader].sourceRows(nextBand(reader)).begin, 0, oldest);
  progress.map.ringRows = std::max(progress.map.ringRows, band.end - oldest);

  for (const int reader : layers_[layer].readers)
    while (ready(reader))
      makeBand(reader);
}

void Schedule::layOut() {
  floats_ = 0;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    Map& map = progress_[i].map;
    int rings = 1;
    if (layer.kind == Kind::Input) {
      map.rowPitch = roundedUp((map.columns + 2 * kInputMargin) * kColors / 2, kBlock);
    } else if (layer.kind == Kind::Head) {
      map.rowPitch = roundedUp(map.columns * headPitch(layer.channels), kBlock);
    } else {
      // No band wraps around, so a 1x1 convolution can take its cells as one run.
      map.ringRows = std::min(roundedUp(map.ringRows, progress_[i].band), map.rows);
      map.rowPitch = std::ptrdiff_t(map.columns) * kBlock;
      rings = layer.blocks();
    }
    // An odd number of cache lines keeps the blocks of a cell in different sets.
    map.blockPitch = map.rowPitch * map.ringRows | kBlock;
    progress_[i].offset = floats_;
    floats_ += map.blockPitch * rings;
  }
  floats_ += kBlock;  // A head reads whole vectors from any channel on.
}

void Schedule::place(float* memory, std::span<Map> maps) const {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    maps[i] = progress_[i].map;
    maps[i].data = memory + progress_[i].offset;
  }
}

}  // namespace spot::network
