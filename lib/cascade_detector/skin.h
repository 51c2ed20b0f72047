// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/picture.h"

namespace spot::cascade_detector {

/// What colour says about whether `box` holds a face whose mean luma is `brightness`: a
/// logit, to be added to other evidence. Colours are taken per unit of brightness and
/// against the surroundings, so that neither the tone of the skin nor that of the light decides.
float skinLogit(const Picture& picture, const BoxF& box, float brightness);

}  // namespace spot::cascade_detector
