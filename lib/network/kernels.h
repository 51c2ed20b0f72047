// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels of the layers. Channels lie in lanes and no sum crosses lanes, so a cell has the same
// bits whatever the vectors' width and whichever rows are made with it.
#pragma once

#include <cstdint>
#include <span>

#include "network/layer.h"

namespace spot::network {

/// Makes row `y` of the input's map from blue, green and red bytes.
void writeInput(const std::uint8_t* bgr, const Layer& layer, const Map& input, int y);

/// Makes rows of the map of layer `index`, all of one band.
void makeRows(std::span<const Layer> layers, std::span<const Map> maps, int index, Rows rows);

}  // namespace spot::network
