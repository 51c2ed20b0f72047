// SPDX-License-Identifier: LGPL-2.1-or-later
// What to look for: the `cascades` property.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cascade/cascade.h"

namespace spot::search {

inline constexpr int kMostCascades = 64;

/// One entry of a list: `[label=]name-or-path[:mirrored|:both][:in=label][:opinion]`.
struct CascadeEntry {
  std::string source;
  std::string label;
  std::string parent;     ///< The label of the objects to look inside; empty for the whole picture.
  bool plain = true;      ///< Run it as it is.
  bool mirrored = false;  ///< Run its mirror image.
  bool opinion = false;   ///< It only judges, in a close look, what others have found.

  bool operator==(const CascadeEntry&) const = default;
};

/// Entries are parted by commas, semicolons or line ends. A missing label is made from the
/// cascade's name. Throws Error.
std::vector<CascadeEntry> parseCascadeList(std::string_view text);

/// How a cascade's window lies on its object, and what a hit is worth, beside other cascades for
/// the same object. Only close looks use it.
struct Framing {
  float size = 1;  ///< The object's mean side over the window's.
  PointF shift{};  ///< From the window's centre to the object's, in the window's mean sides.
  float weight = 1;
};

/// One way of seeing an object.
struct View {
  cascade::Cascade cascade;
  bool opinion = false;
  Framing framing;

  /// The box, with the proportions of `shape`, of the object that a hit in `window` shows.
  BoxF objectIn(const BoxF& window, Size shape) const;
};

/// All the cascades of one label. What they find at one place is one object.
struct Kind {
  std::string label;
  std::string parent;
  std::vector<View> views;

  /// Null if the cascade is another kind's.
  const View* viewOf(const cascade::Cascade* cascade) const;
  /// That of the first cascade that does the finding.
  Size window() const;
  /// Close looks then weigh what is known of skin and bodies too.
  bool isFace() const { return label == "face"; }
};

/// Loads a list. A kind comes after the kind that it is looked for in. Throws Error.
std::vector<Kind> loadKinds(std::string_view text);

}  // namespace spot::search
