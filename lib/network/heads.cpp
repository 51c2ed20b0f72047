// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/heads.h"

#include <algorithm>
#include <map>

namespace spot::network {
namespace {

/// One slice for each channel.
using Channels = std::vector<Slice>;

Channels kept(const Channels& all, const std::vector<int>& keep) {
  Channels some;
  for (const int index : keep) {
    if (index < 0 || index >= int(all.size()))
      refuse("its outputs have no channel " + std::to_string(index));
    some.push_back(all[index]);
  }
  return keep.empty() ? all : some;
}

/// Drops the channels of a 1x1 convolution that `head`, its only reader, does not take.
void prune(Layer& layer, int index, Channels& head) {
  int count = 0;
  for (int channel = 0; channel < layer.channels; ++channel) {
    bool taken = false;
    for (Slice& slice : head) {
      if (slice.layer == index && slice.first == channel) {
        slice.first = count;
        taken = true;
      }
    }
    if (!taken)
      continue;
    layer.bias(count) = layer.bias(channel);
    for (int tap = 0; tap < layer.taps; ++tap)
      layer.weight(count, tap) = layer.weight(channel, tap);
    ++count;
  }
  layer.channels = count;
}

std::vector<Slice> joined(const Channels& channels) {
  std::vector<Slice> slices{channels[0]};
  for (std::size_t i = 1; i < channels.size(); ++i) {
    const Slice& next = channels[i];
    if (Slice& last = slices.back(); next.layer == last.layer && next.sigmoid == last.sigmoid &&
                                     next.first == last.first + last.count)
      ++last.count;
    else
      slices.push_back(next);
  }
  return slices;
}

}  // namespace

std::vector<Layer> withHeads(Lowered network, const std::vector<int>& keep) {
  std::vector<Layer>& layers = network.layers;
  for (int index = 0; index < int(layers.size()); ++index)
    for (const int source : layers[index].sources)
      layers[source].readers.push_back(index);

  std::map<int, Channels> byStride;
  for (const Slice& slice : network.outputs) {
    Channels& channels = byStride[layers[slice.layer].stride];
    for (int i = 0; i < slice.count; ++i)
      channels.push_back({slice.layer, slice.first + i, 1, slice.sigmoid});
    if (channels.size() > kMostChannels)
      refuse("its outputs have more than 1024 channels");
  }

  for (const auto& [stride, all] : byStride) {
    Channels channels = kept(all, keep);
    Layer head{Layer::Kind::Head, {}, int(channels.size()), stride};
    for (const Slice& slice : channels)
      if (std::ranges::count(head.sources, slice.layer) == 0)
        head.sources.push_back(slice.layer);
    for (const int source : head.sources) {
      if (layers[source].kind == Layer::Kind::Pointwise && layers[source].readers.empty())
        prune(layers[source], source, channels);
      layers[source].readers.push_back(int(layers.size()));
    }
    head.slices = joined(channels);
    layers.push_back(std::move(head));
  }
  return std::move(layers);
}

}  // namespace spot::network
