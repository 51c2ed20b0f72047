// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>

#include "framing/observation.h"

namespace spot::framing {

/// Whom to frame in `frames[index]`, after `before` in the frame before it. It looks at the frames
/// that follow, of which there are no more if the shot is `complete`.
Subject chooseSubject(const std::deque<Observation>& frames, size_t index, const Subject& before,
                      bool complete);

}  // namespace spot::framing
