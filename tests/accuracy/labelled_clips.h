// SPDX-License-Identifier: LGPL-2.1-or-later
// Clips made of opencv-doc's footage, with what is in them.
#pragma once

#include <string>

#include "accuracy/annotations.h"

namespace spot::test {

struct LabelledClip {
  std::string source;  ///< The start of a launch line.
  Annotations truth;   ///< Nothing is known of the frames that it does not list.
};

/// Megamind.avi: four shots of cartoon faces, large and bright or small and dim.
const LabelledClip& cartoonFaces();

/// Heads of several sizes, a photographed one among them, that come into vtest.avi one after
/// another and move about.
const LabelledClip& pastedFaces();

/// Eight seconds of vtest.avi (PETS 2009, Ferryman and Shahrokni), with up to eight people.
const LabelledClip& pedestrians();

}  // namespace spot::test
