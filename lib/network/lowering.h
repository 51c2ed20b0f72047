// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "network/graph.h"
#include "network/layer.h"

namespace spot::network {

struct Lowered {
  std::vector<Layer> layers;   ///< The input first, and no heads yet.
  std::vector<Slice> outputs;  ///< In the file's order.
  int inputSide = 0;  ///< The only width and height of an input, where global pools fix that.
};

/// Turns ONNX operators into layers. Biases and activations join their convolutions; slices,
/// concatenations and the flattening of the outputs become bookkeeping. Throws as refuse() does.
Lowered lower(const Graph& graph);

}  // namespace spot::network
