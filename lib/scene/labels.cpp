// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/labels.h"

#include "base/parse.h"
#include "base/words.h"

namespace spot {

bool isFace(const Object& object) { return sameWord(object.label, kFaceLabel); }

bool confusable(std::string_view a, std::string_view b) {
  const auto group = [](std::string_view label) -> std::string_view {
    return label == "truck" || label == "bus" ? "car" : label == "motorcycle" ? "bicycle" : label;
  };
  return group(a) == group(b);
}

std::vector<std::string> parseLabels(std::string_view text) {
  std::vector<std::string> labels;
  for (const std::string_view piece : split(withoutByteOrderMark(text), ",;\r\n")) {
    if (const std::string_view label = trimmed(piece, " \t\"'"); !label.empty())
      labels.push_back(lowered(label));
  }
  return labels;
}

}  // namespace spot
