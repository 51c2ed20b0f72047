// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "network/layer.h"
#include "network/onnx.h"

namespace spot::network {

struct Lowered {
  std::vector<Layer> layers;   ///< The input first, and no heads yet.
  std::vector<Slice> outputs;  ///< In the file's order.
};

/// Turns ONNX operators into layers. Activations join their convolutions; slices, concatenations
/// and the flattening of the outputs become bookkeeping. Throws as onnx::read() does.
Lowered lower(const onnx::Graph& graph);

}  // namespace spot::network
