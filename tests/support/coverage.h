// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "scene/scene.h"

namespace spot::test {

/// A search for every label that has been everywhere up to `lag` ago.
inline Coverage searchedUpTo(std::optional<Duration> lag) { return {{{.lag = lag}}}; }

/// A search of all of this frame, for every label.
inline Coverage searchedWhole(Size size) { return {{LabelCoverage::whole(kAnyLabel, size)}}; }

/// With no lag if nothing searches for the label.
inline LabelCoverage coverageOf(const Scene& scene, std::string_view label = "face") {
  const LabelCoverage* found = scene.coverage.find(label);
  return found ? *found : LabelCoverage{};
}

}  // namespace spot::test
