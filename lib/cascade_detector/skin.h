// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/picture.h"

namespace spot::cascade_detector {

/// What colour says about whether a box holds a face. Colours are taken per unit of brightness and
/// against the surroundings, so that neither the tone of the skin nor that of the light decides.
struct Skin {
  float redder = 0;
  float yellower = 0;
  float patchiness = 0;
  bool monochrome = false;  ///< The others are then zero.
};

/// `brightness` is the mean luma of the box.
Skin skinOf(const Picture& picture, const BoxF& box, float brightness);

}  // namespace spot::cascade_detector
