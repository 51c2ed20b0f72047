// SPDX-License-Identifier: LGPL-2.1-or-later
// Our text and labels as ONVIF's documents must have them.
#pragma once

#include <string>

namespace spot::formats {

/// The schema leaves room for vendors' own elements, topics and items.
inline constexpr char kVendorNamespace[] = "urn:gst-spotter:metadata";

/// UTF-8 `text` without the characters that XML cannot hold, and without line ends.
std::string xmlText(std::string text);

struct OnvifClass {
  std::string type;                   ///< A tt:ObjectType, or the label where there is none for it.
  const char* vehicleType = nullptr;  ///< A tt:VehicleType.
};

OnvifClass onvifClassOf(const std::string& label);

}  // namespace spot::formats
