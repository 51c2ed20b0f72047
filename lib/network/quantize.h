// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "network/layer.h"

namespace spot::network {

/// Turns a layer's weights to 16-bit integers if it is the stem, or a 1x1 convolution of an even
/// number of blocks. x86 multiplies pairs of those faster than floats, and their sums are exact.
///
/// The stem pairs neighbouring taps of a row. A 1x1 convolution pairs each lane of a block with the
/// same lane of the next, so that packing its input moves nothing across lanes.
void quantize(Layer& layer);

}  // namespace spot::network
