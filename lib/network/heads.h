// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

#include "network/lowering.h"

namespace spot::network {

/// Completes a network with one head for each stride of its outputs, the finest first, and fills
/// in the layers' readers. A head has the channels that `keep` lists, or all if that is empty.
std::vector<Layer> withHeads(Lowered network, const std::vector<int>& keep);

}  // namespace spot::network
