// SPDX-License-Identifier: LGPL-2.1-or-later
// How the spotter bin sets up its elements for the things that it can find.
#pragma once

#include <map>
#include <string>

namespace spot::plugin {

enum TargetClass : unsigned { kFaces = 1, kPeople = 2, kMotion = 4, kVehicles = 8 };

/// Values by property, as a launch line names it: "detect::min-size". Others keep their defaults.
using Preset = std::map<std::string, std::string>;

/// The `networks` that find these classes.
std::string networksFor(unsigned classes);

Preset networkPreset(unsigned classes);
/// There is no cascade for vehicles.
Preset cascadePreset(unsigned classes);

}  // namespace spot::plugin
