// SPDX-License-Identifier: LGPL-2.1-or-later
// How the spotter bin sets up its elements for each thing that it can find.
#pragma once

#include <vector>

namespace spot::plugin {

enum class TargetClass { Faces, People, Motion };

struct PresetValue {
  const char* property;  ///< As a launch line names it: "detect::min-size".
  const char* value;
};

/// Properties that are not listed keep their defaults.
std::vector<PresetValue> presetFor(TargetClass targetClass);

}  // namespace spot::plugin
