// SPDX-License-Identifier: LGPL-2.1-or-later
// From a mask's regions to objects labelled "motion": the largest first, each with at least
// `leastArea` pixels, and with the share of its box that they fill as its confidence.
#pragma once

#include <vector>

#include "background/regions.h"
#include "scene/scene.h"

namespace spot::background {

inline constexpr char kMotionLabel[] = "motion";
/// The default share of the picture for an object.
inline constexpr double kLeastObjectShare = 0.0005;
inline constexpr size_t kMostMovingObjects = 256;

/// For a foreground mask. Things that merely touch are parted, thin trimmings such as a shadow or a
/// cable are left out, and what an obstacle cut into an upper and a lower half is joined.
std::vector<Object> objectsOfSilhouettes(const Regions& regions, double leastArea);

/// For a change mask, which shows only the leading and trailing edges of a plain object. Regions
/// near each other are joined.
std::vector<Object> objectsOfChanges(const Regions& regions, double leastArea);

}  // namespace spot::background
