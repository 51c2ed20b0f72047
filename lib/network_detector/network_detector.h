// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "network_detector/network.h"
#include "search/searcher.h"

namespace spot::network_detector {

/// Appends a detector for each network. A face gets the person that it lies in as its parent.
/// A `thorough` one also finds faces that are smaller, on their side or upside down.
void addDetectors(const Networks& networks, search::Detectors& detectors, bool thorough = false);

}  // namespace spot::network_detector
