// SPDX-License-Identifier: LGPL-2.1-or-later
// The labels that the elements give a meaning to, and lists of labels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace spot {

inline constexpr char kFaceLabel[] = "face";
inline constexpr char kPersonLabel[] = "person";
/// Of a target that the user chose, and of a detection that came without a label.
inline constexpr char kDefaultLabel[] = "object";

/// Whatever the letter case of its label.
bool isFace(const Object& object);

/// Whether a detector may give one object either label, as a van is a car or a truck.
bool confusable(std::string_view a, std::string_view b);

/// A list as users type it, in lower case. Blanks do not part labels, since "upper body" is one.
std::vector<std::string> parseLabels(std::string_view text);

}  // namespace spot
