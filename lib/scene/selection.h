// SPDX-License-Identifier: LGPL-2.1-or-later
// Which objects an element acts on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace spot {

/// A list as users type it, in lower case. Blanks do not part labels, since "upper body" is one.
std::vector<std::string> parseLabels(std::string_view text);

class Selection {
 public:
  /// Every object.
  Selection() = default;
  /// From lists as users type them. An empty list of `ids` or `labels` rules nothing out. Throws
  /// Error if an id is not a whole number above zero.
  Selection(std::string_view ids, std::string_view labels, std::string_view sparedIds);

  /// An object's id counts for its parts too, so a spared face keeps its eyes.
  bool contains(const Scene& scene, const Object& object) const;
  /// Whatever the letter case.
  bool allowsLabel(std::string_view label) const;
  /// Those that were asked for; none if any will do.
  const std::vector<std::string>& labels() const { return labels_; }
  /// The selected objects that may be shown: confirmed, with a box that reaches into the frame.
  std::vector<Object> shownIn(const Scene& scene) const;

 private:
  std::vector<TrackId> ids_;         ///< Sorted.
  std::vector<TrackId> sparedIds_;   ///< Sorted.
  std::vector<std::string> labels_;  ///< In lower case.
};

}  // namespace spot
