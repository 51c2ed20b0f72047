// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "network/graph.h"

namespace spot::network::onnx {

/// Throws as refuse() does.
Graph read(std::string_view bytes);

}  // namespace spot::network::onnx
