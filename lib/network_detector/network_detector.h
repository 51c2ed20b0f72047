// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "network_detector/network.h"
#include "search/searcher.h"

namespace spot::network_detector {

/// Appends a detector for each network. A face gets the person that it lies in as its parent.
void addDetectors(const Networks& networks, search::Detectors& detectors);

}  // namespace spot::network_detector
