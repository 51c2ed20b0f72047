// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenVINO's intermediate representation: layers and edges in XML, and their constants in a file of
// their own.
#pragma once

#include <string>

#include "network/graph.h"

namespace spot::network::openvino {

struct Files {
  std::string xml;
  std::string weights;
};

/// Parses the XML in place, which spoils it. Throws as refuse() does.
Graph read(Files& files);

}  // namespace spot::network::openvino
